"""One file for each coding agent's hooks."""
