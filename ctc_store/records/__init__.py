"""What the database holds for users."""
