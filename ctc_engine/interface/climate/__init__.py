"""Trends and climate models in Python."""
