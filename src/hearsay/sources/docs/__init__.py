"""The official documentation: where it is, and which of its pages bear on a claim."""
