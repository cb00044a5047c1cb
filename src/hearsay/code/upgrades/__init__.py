"""What a change of releases breaks or risks."""
