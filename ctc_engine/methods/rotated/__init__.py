"""Methods that go by rotated principal components."""
