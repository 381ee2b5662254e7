"""The product timed beside what an expert would write. Run `python -m benchmarks --help`."""
