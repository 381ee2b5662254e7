"""Methods that group days by their distances."""
