"""The published code of releases and runtimes."""
