"""Their code to definitions."""
