"""One module of routes for each collection."""
