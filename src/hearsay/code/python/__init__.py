"""Python: what a program uses, what a release offers, and how the one resolves in the other."""
