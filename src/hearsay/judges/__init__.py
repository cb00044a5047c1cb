"""Whether the passages of an official page back a claim."""
