"""Kruizinga's P27: the scores of the raw maps' leading components, unrotated, each cut into thirds.

A map loses its own mean and no mean over time, and all points count alike, whatever their area.

References
----------
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our rule is that of its program, cost733class.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ctc_engine import progress
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule, certain
from ctc_engine.numerics import eofs
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Kruizinga

_COMPONENTS = {9: 2, 27: 3}


def fit(spec: Kruizinga, prepared: Prepared, seed: int) -> Fit:
    maps, count = _unweighted(prepared.raw), _COMPONENTS[spec.k]
    with progress.stage("", 0, 0.9):
        found = eofs.leading(_levelled(maps), count) if maps.moments[1].any() else None
    if found is None or len(found.axes) < count:
        raise InputError(
            "too_many_types",
            f"kruizinga with k = {spec.k} needs {count} independent patterns, but the selection holds "
            f"{len(found.axes) if found else 0}. Select more points and days.",
        )
    senses = np.einsum("ij,ij->i", found.axes, _usual_shapes(prepared.preparation.main.grid)[:count])
    axes = found.axes * np.where(senses < 0, -1, 1)[:, None]
    # Each limit lies midway between two days, so that no rounding moves a training day across it.
    ranked, last = np.sort(maps.products(axes), axis=0), (len(maps) - 1) * np.array([1, 2]) // 3
    parts = [[f"PC{number}{third}" for third in "-o+"] for number in range(1, count + 1)]
    return Fit(
        {"axes": axes, "limits": (ranked[last] + ranked[last + 1]) / 2},
        names=[" ".join(one) for one in product(*parts)],
        numbered=True,
        diagnostics={"component_variance": float(found.shares.sum())},
    )


def misfit(spec: Kruizinga, rule: Rule, prepared: Prepared) -> np.ndarray:
    # The axes sum to zero, so a map's level adds nothing. The mean map adds the same to scores and limits.
    thirds = (_unweighted(prepared.raw).products(rule["axes"])[:, None] > rule["limits"]).sum(axis=1)
    return certain(np.ravel_multi_index(thirds.T, [3] * len(rule["axes"])), spec.k)


@remembered
def _unweighted(raw: Samples) -> Samples:
    held = raw.flat > 0
    flat = held / np.sqrt(held.sum())
    factor = flat / np.where(held, raw.flat, 1)
    return Samples((raw.layers[0].times(factor),), raw.gain, raw.offset * factor, flat)


def _levelled(maps: Samples) -> Samples:
    """The whole maps, each less its own mean."""
    layer = maps.layers[0].less(-maps.offset).less_terms(maps.moments[0], maps.flat)
    return replace(maps, layers=(layer,), offset=np.zeros(maps.points))


def _usual_shapes(grid: Grid) -> np.ndarray:
    """What gives the three components their signs: a high to the south, a high to the west, and a low."""
    north, east = np.meshgrid(*(np.linspace(-1, 1, size) for size in grid.shape), indexing="ij")
    return np.array([-north, -east, north**2 + east**2]).reshape(3, -1)
