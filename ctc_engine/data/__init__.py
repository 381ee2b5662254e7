"""What the readers give and all else takes: daily fields and series, their grids and their dates."""
