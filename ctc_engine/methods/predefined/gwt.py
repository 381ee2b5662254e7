"""Grosswettertypes: each raw map's correlations with a zonal, a meridional and a cyclonic template.

References
----------
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our rule is that of its program, cost733class.
"""

import numpy as np

from ctc_engine.methods.protocol import Fit, Rule, Untypable, certain, require_box
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Gwt

DIRECTIONS = "W", "SW", "NW", "N", "NE", "E", "SE", "S"
_ANGLES = np.radians([0, 45, -45, -90, -135, 180, 135, 90])
"""Of each direction, in the plane of the westerly and the southerly correlation."""
_INDIFFERENT = 0.42
"""Standard deviations of the cyclonic correlation within which a day is of neither curvature."""
_USUAL_SPREAD, _LEAST_DAYS = 0.22, 10
"""That deviation in reanalyses of Europe and the Atlantic, for a direction with too few days."""
_KINDS = {8: [""], 10: [""], 18: ["C", "A"], 26: ["C", "A", "I"]}


def fit(spec: Gwt, prepared: Prepared, seed: int) -> Fit:
    require_box("gwt", prepared.preparation.main.grid)
    found = indices(spec, prepared)
    direction, pure = _direction(found), _pure(found)
    groups = [found["cyclonic"][(direction == one) & ~pure] for one in range(8)]
    spread = np.array([group.std() if len(group) >= _LEAST_DAYS else _USUAL_SPREAD for group in groups])
    names = [kind + wind for kind in _KINDS[spec.k] for wind in DIRECTIONS] + ["C", "A"]
    rare = ", ".join(wind for wind, group in zip(DIRECTIONS, groups, strict=True) if len(group) < _LEAST_DAYS)
    note = f"Under {_LEAST_DAYS} days have flow from {rare}. Their indifferent types take the usual limit."
    notes = (note,) if rare and spec.k == 26 else ()
    return Fit({"spread": spread}, names=names[: spec.k], numbered=True, notes=notes)


def misfit(spec: Gwt, rule: Rule, prepared: Prepared) -> np.ndarray:
    found = indices(spec, prepared)
    labels, cyclonic = _direction(found), found["cyclonic"]
    if spec.k >= 18:
        indifferent = (spec.k == 26) & (np.abs(cyclonic) < _INDIFFERENT * rule["spread"][labels])
        labels = labels + np.where(indifferent, 16, np.where(cyclonic > 0, 0, 8))
    if spec.k >= 10:
        labels = np.where(_pure(found), np.where(cyclonic > 0, spec.k - 2, spec.k - 1), labels)
    return certain(labels, spec.k)


def untypable(spec: Gwt, prepared: Prepared) -> Untypable:
    return "flat_map", prepared.raw.patterns.gain == 0


def indices(spec: Gwt, prepared: Prepared) -> dict[str, np.ndarray]:
    grid, raw = prepared.preparation.main.grid, prepared.raw
    lat, lon = np.meshgrid(np.radians(grid.lat), np.radians(grid.lon), indexing="ij")
    middle, hemisphere = lat.mean(), np.sign(lat.mean())
    # The equatorward half mirrors the poleward half, so that the low is not stretched.
    poleward = middle + hemisphere * np.abs(lat - middle)
    cosine = np.sin(middle) * np.sin(poleward) + np.cos(middle) * np.cos(poleward) * np.cos(lon - lon.mean())
    templates = np.array([-hemisphere * lat, hemisphere * lon, np.arccos(cosine.clip(-1, 1))]).reshape(3, -1)
    templates = (templates - (templates @ raw.flat**2)[:, None]) * raw.flat
    correlations = raw.patterns.products(templates / np.linalg.norm(templates, axis=1)[:, None])
    return dict(zip(["westerly", "southerly", "cyclonic"], correlations.T, strict=True))


def _direction(found: dict[str, np.ndarray]) -> np.ndarray:
    return np.cos(np.arctan2(found["southerly"], found["westerly"])[:, None] - _ANGLES).argmax(axis=1)


def _pure(found: dict[str, np.ndarray]) -> np.ndarray:
    """The days that are purely cyclonic or anticyclonic, as curvature outweighs either flow."""
    return np.abs(found["cyclonic"]) > np.maximum(np.abs(found["westerly"]), np.abs(found["southerly"]))
