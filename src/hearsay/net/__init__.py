"""HTTP, the address guard, the store and budgets."""
