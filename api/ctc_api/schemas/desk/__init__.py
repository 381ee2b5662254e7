"""The answers of daily operation."""
