"""One outside service each, turned into typed facts. Only these modules know URLs and JSON shapes."""
