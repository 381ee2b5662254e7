"""How good a classification is. One module for each kind of evidence; `evaluate` gathers them."""
