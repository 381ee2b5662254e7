"""Forecast runs, their systems and their skill, and what a refit takes over."""
