"""Which files, variable and level are meant, before any value is read."""
