"""All that is decided from published code. docs/architecture.md follows one use through it."""
