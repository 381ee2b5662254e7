"""The `ctc` command."""
