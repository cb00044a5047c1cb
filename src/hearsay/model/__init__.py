"""Claims, findings, facts and settings: data, with no I/O."""

VERSION = "0.1.0"
