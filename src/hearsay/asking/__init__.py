"""Answers about a library, from the published code of one release: a symbol, a search, what has changed."""
