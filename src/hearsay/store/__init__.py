"""What is kept in memory, on disk or in Redis, and how sources get at it."""
