"""Reports on trends, impacts and climate models."""
