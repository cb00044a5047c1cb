"""The HTTP client, the address guard, budgets and concurrency."""
