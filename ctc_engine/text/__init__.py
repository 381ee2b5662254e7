"""Results as words, tables and files of text. Nothing here loads NumPy."""
