"""A text to its blocks, sentences and rows."""
