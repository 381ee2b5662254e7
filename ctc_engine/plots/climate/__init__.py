"""Figures of trends, impacts and climate models."""
