"""The HTTP service. It reads and writes the store, and never opens a data file."""
