"""Which releases a program runs against, and how others are picked to compare with."""
