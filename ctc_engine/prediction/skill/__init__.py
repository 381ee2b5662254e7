"""What past runs and their analyses say of a forecast system."""
