"""OSV, online and as a local copy."""
