"""The commands that need no server. They carry the Python interface, and write through `output`."""
