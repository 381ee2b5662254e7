"""From time steps to days."""
