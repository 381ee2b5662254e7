"""Writing results to `--out` without harming what is there."""
