"""Jobs, and the workers that take them."""
