"""What every method shares: numbering its types, their composites, the catalogue and the frozen model."""
