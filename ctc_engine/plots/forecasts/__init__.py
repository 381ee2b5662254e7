"""Figures of forecast runs."""
