"""Given maps are the types. A day takes the nearest or the best correlated, over the points that all have."""

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule, Untypable, flat_maps
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Patterns


def fit(spec: Patterns, prepared: Prepared, seed: int) -> Fit:
    raise InputError("not_fitted_here", "Given patterns cannot be fitted, as they do not come from the days.")


def by_distance(spec: Patterns, prepared: Prepared) -> bool:
    """Among maps that are each standardised, the nearest is the best correlated."""
    return spec.by == "distance" and prepared.preparation.main.normalising.size is None


def rule_of(spec: Patterns, maps: np.ndarray, prepared: Prepared) -> Rule:
    """`maps` are in the units of the days' anomalies. One that is all NaN is a type that no day takes."""
    main, days = prepared.preparation.main, prepared.maps
    used = ~np.isnan(maps).all(axis=1)
    held = ~np.isnan(maps[used]).any(axis=0) & (main.weights > 0)
    # A day's own factor, as for its season, brings it to the usual size. The patterns have that already.
    scale, maps = main.scale * held, np.nan_to_num(maps)
    if main.normalising.by_point is not None:
        maps = maps * main.normalising.by_point
    if by_distance(spec, prepared):
        return {"centres": (maps - main.centring.centre) * scale, "used": used}
    # Without its level over the shared points, a map's product with a day is their covariance there.
    flat = days.flat * held / np.linalg.norm(days.flat * held)
    shapes = maps * scale - np.outer(maps * scale @ flat, flat)
    lengths = np.linalg.norm(shapes, axis=1)
    if len(even := np.flatnonzero(used & (lengths <= 1e-6 * np.linalg.norm(maps * scale, axis=1)))):
        raise InputError(
            "unusable_patterns",
            f"Pattern {even[0] + 1} has the same value all over the selection, and so no correlation. "
            "Widen the region, or set `method.by` to `distance`.",
        )
    return {"centres": shapes / np.where(used, lengths, 1)[:, None], "used": used}


def misfit(spec: Patterns, rule: Rule, prepared: Prepared) -> np.ndarray:
    if by_distance(spec, prepared):
        # Every centre is zero where the patterns have no value, so those points add the same to each.
        found = prepared.maps.squared_distances(rule["centres"])
    else:
        found = 1 - prepared.maps.patterns.products(rule["centres"])
    return np.where(rule["used"], found, np.inf)


def untypable(spec: Patterns, prepared: Prepared) -> Untypable:
    if by_distance(spec, prepared):
        return "", np.zeros(len(prepared.dates), bool)
    return flat_maps(spec, prepared)
