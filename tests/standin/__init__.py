"""Loopback servers that stand in for the outside services. All packages and advisories in them are invented."""
