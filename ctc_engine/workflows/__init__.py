"""Whole tasks, each written once for Python, the commands and the workers."""
