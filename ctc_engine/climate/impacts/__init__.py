"""What weather each type brings, at stations, over a box or at every point of a grid."""
