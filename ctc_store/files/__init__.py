"""The data folder and the import folder."""
