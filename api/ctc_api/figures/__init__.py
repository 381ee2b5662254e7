"""What there is to draw, and having it drawn."""
