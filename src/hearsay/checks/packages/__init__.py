"""Claims about packages and their releases."""
