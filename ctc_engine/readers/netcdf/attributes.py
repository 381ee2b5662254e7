"""Attributes, which a file may leave out or give any type."""

import netCDF4
import numpy as np


def text(owner: netCDF4.Variable | netCDF4.Dataset, name: str) -> str:
    """The attribute's first line: NCEP adds a code on a second."""
    return str(owner.getncattr(name)).strip().partition("\n")[0] if name in owner.ncattrs() else ""


def numbers(variable: netCDF4.Variable, name: str) -> np.ndarray:
    """The attribute's values in their stored type, or none."""
    values = np.ravel(variable.getncattr(name) if name in variable.ncattrs() else [])
    return values if values.dtype.kind in "iuf" else values.astype(float)
