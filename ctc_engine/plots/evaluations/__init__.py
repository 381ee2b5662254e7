"""Figures that score and compare classifications."""
