"""Claims about advisories and the releases that they affect."""
