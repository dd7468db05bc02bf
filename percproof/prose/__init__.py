"""Sentences become features and declarations. No other package sees words."""
