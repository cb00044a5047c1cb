"""The ways in. They are thin, and hold no checking logic."""
