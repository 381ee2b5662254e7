"""From a field to what a method sees: the selection, anomalies and weights."""
