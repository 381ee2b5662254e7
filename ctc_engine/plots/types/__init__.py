"""Figures of a classification's own types: their maps, and when they occur."""
