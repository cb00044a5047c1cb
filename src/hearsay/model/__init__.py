"""Claims, findings, facts and settings: data, with no I/O."""

VERSION = "0.1.0"
NESTED = "HEARSAY_NESTED"  # set for a program that Hearsay starts, so that its hooks do not start Hearsay again
