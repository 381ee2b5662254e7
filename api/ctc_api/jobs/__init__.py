"""Accepting a job, and waiting for it."""
