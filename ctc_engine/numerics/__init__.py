"""Arithmetic on a field that may fill the memory. It knows nothing of types or of weather."""
