"""How far a criterion moves by chance: with the years that the record happens to hold, and with the seed."""
