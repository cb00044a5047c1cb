"""Claims, findings, facts and settings: data, with no I/O."""
