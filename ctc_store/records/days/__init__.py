"""A classification's days: their rows and maps, and how they are published."""
