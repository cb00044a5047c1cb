"""A use to a definition, or to its absence."""
