"""Our code to uses."""
