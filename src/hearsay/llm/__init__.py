"""The back ends that run a language model."""
