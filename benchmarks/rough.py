"""How the cost of each method rises as more of a field's variance lies at small scales."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import laplace

from benchmarks.record import Record
from ctc_engine.data.field import Field
from ctc_engine.specs.dataset import Quantity

KINDS = "smooth", "0.5% noise", "2% noise", "10% noise", "wind", "rain", "only noise"


def roughened(record: Record, kind: str) -> Field:
    """Pressure with a share of white noise; as wind, its slope; as rain, its positive curvature."""
    field, random = record.in_memory(), np.random.default_rng(0)
    maps = field.values.reshape(len(field.dates), *field.grid.shape)
    mean, spread = maps.mean(axis=0, dtype=float).astype("f4"), np.sqrt(maps[::10].var(axis=0).mean())
    for one in maps:
        if kind == "wind":
            one[:] = np.gradient(one - mean, axis=0)
        elif kind == "rain":
            one[:] = np.maximum(laplace(one - mean), 0)
        elif kind != "smooth":
            share = 1 if kind == "only noise" else float(kind.partition("%")[0]) / 100
            noise = spread * random.standard_normal(one.shape, "f4")
            one[:] = mean + np.sqrt(1 - share) * (one - mean) + np.sqrt(share) * noise
    return replace(field, quantity=Quantity(name="other", units="1"))
