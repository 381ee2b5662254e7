"""The science: readers, preparation, methods, evaluation, assignment and plots."""
