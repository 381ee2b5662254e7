"""Alembic's history, one for Postgres and SQLite. `ctc migrate` runs it."""
