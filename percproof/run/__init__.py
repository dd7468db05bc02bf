"""Worker processes, budgets and the cache."""
