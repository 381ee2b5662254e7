"""The tables, and connections to either database."""
