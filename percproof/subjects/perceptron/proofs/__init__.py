"""The check of each theorem in `theorems/`: a function with the theorem's name, in the module of its topic."""
