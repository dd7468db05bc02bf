"""What each symbol is, what is assumed, and whether a step claims anything."""
