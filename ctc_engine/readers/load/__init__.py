"""Reading the values, checking them, and saying what was done."""
