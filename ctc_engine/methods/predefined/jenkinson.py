"""Jenkinson and Collison's objective Lamb types round one centre. `lamb_rule` has the rule and its papers."""

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.methods.predefined import lamb_rule
from ctc_engine.methods.predefined.lamb_rule import EAST, NORTH, Flow, Stencil
from ctc_engine.methods.protocol import Fit, Rule, Untypable, certain
from ctc_engine.preprocessing.preparation import Normals, Prepared
from ctc_engine.specs.degrees import latitudes, longitudes
from ctc_engine.specs.lamb import gale_index
from ctc_engine.specs.methods import Centre, Jenkinson


def fit(spec: Jenkinson, prepared: Prepared, seed: int) -> Fit:
    lamb_rule.require_pressure(prepared.preparation.main.quantity, "Give that, or use gwt.")
    unclassified = np.mean(np.array(spec.names)[_labels(spec, prepared)] == "U")
    notes = lamb_rule.on_unclassified(spec, unclassified, "the days")
    return Fit({}, names=spec.names, numbered=True, notes=tuple(notes))


def misfit(spec: Jenkinson, rule: Rule, prepared: Prepared) -> np.ndarray:
    return certain(_labels(spec, prepared), spec.k)


def untypable(spec: Jenkinson, prepared: Prepared) -> Untypable:
    return "too_little_area", np.isnan(_flow(spec, prepared).vorticity)


def indices(spec: Jenkinson, prepared: Prepared) -> dict[str, np.ndarray]:
    """Westerly, southerly and total flow, vorticity and gale index, in hPa per 10 degrees; and direction."""
    w, s, f, z = _flow(spec, prepared)
    direction = (180 + np.degrees(np.arctan2(w, s))) % 360
    return {"w": w, "s": s, "f": f, "z": z, "direction": direction, "g": gale_index(f, z)}


def _labels(spec: Jenkinson, prepared: Prepared) -> np.ndarray:
    return lamb_rule.types(spec, _flow(spec, prepared)) - 1


def _flow(spec: Jenkinson, prepared: Prepared) -> Flow:
    stencil, field = _stencil(spec.centre, prepared.preparation.main), prepared.whole
    return Flow(*map(np.ravel, stencil.flow(field.values, np.searchsorted(field.dates, prepared.dates))))


def _stencil(centre: Centre, main: Normals) -> Stencil:
    place = main.grid, np.array([centre.lat]), np.array([centre.lon])
    if np.all(lamb_rule.reach(*place)):
        stencil, mask = Stencil.of(*place), np.where(main.weights > 0, 0, np.nan).astype(np.float32)
        if np.isfinite(stencil.flow(mask[None], np.arange(1)).vorticity).all():
            return stencil
    lat, lon = centre.lat + NORTH, centre.lon + EAST
    raise InputError(
        "region_outside_grid",
        f"jenkinson needs data at {latitudes(lat.min(), lat.max())}, {longitudes(lon.min(), lon.max())}, "
        f"unmasked. The selection covers {main.grid.extent}. Move `centre`, or widen the region.",
    )
