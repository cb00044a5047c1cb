"""What a sentence names: packages, symbols, dates and advisories."""
