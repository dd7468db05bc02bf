"""Each engine takes a goal and returns evidence."""
