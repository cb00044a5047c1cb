"""Pure readers of published code. Nothing that they read is imported, built or run."""
