"""Climate models against a classification: each model `alone`, and then the `ensemble`."""
