"""Methods whose types are given beforehand."""
