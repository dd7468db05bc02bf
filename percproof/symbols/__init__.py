"""What each symbol is: from what the text says, from its use, and last from the habits of its letter."""
