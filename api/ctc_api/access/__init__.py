"""Who may ask what: keys, the places that requests come from, and the narrow rights of a publisher."""
