"""Runs jobs: a pool keeps slots, and a slot supervises one job's process at a time."""
