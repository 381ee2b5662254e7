"""The tables and findings of trends, impacts and climate models."""
