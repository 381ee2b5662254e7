"""From a stored grid to ours."""
