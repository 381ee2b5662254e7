"""How often tests reject and intervals cover where nothing is going on, on synthetic records.

The tests run it briefly. In full: `python -m tests.engine.climate.calibration`.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

import ctc_engine as ctc
from ctc_engine.climate.projections.alone import project
from ctc_engine.prediction.assignment import assign
from ctc_engine.specs.projection import ProjectionSpec
from tests.engine.climate.chains import chain, days_of, trends_of, weather


def of_trends(records, years=30, k=5):
    rng, days, found = np.random.default_rng(1), days_of(1971, 1970 + years), defaultdict(list)
    for _ in range(records):
        result = trends_of(days, chain(rng, days, k))
        for name in "frequency", "persistence":
            tested = [one for one in getattr(result, name) if one.p is not None]
            found[f"{name} rejects"] += [one.p <= 0.05 for one in tested]
            found[f"{name} covers"] += [one.slope_low <= 0 <= one.slope_high for one in tested]
        found["transitions rejects"] += [
            p <= 0.05 for row in result.transitions.p for p in row if p is not None
        ]
        found["any transition is significant"].append(np.any(result.transitions.significant))
    return {name: np.mean(values) for name, values in found.items()}


def of_models(records, years=20, own_reference=False, months=(12, 1, 2)):
    """Each record is a fresh training period and a perfect model, in another calendar."""
    rng, found = np.random.default_rng(2), defaultdict(list)
    past, future = {"end": "2050-12-30"}, {"start": "2051-01-01"}
    spec = ProjectionSpec(periods=[past, future], own_reference=past if own_reference else None)
    trained = days_of(1971, 2000, months=months)
    modelled = np.r_[[days_of(first, first + years - 1, "360_day", months) for first in (1981, 2071)]].ravel()
    rule = ctc.fit(weather(rng, trained), "kmeans", k=5, restarts=1).classification
    for _ in range(records):
        fitted = _retrained(rule, weather(rng, trained), own_reference)
        result = project(
            fitted, "model", weather(rng, modelled, "360_day", offset=own_reference), spec
        ).result
        for name, rows in {"bias": result.table, "change": result.change}.items():
            for prefix in "", "spell_":
                ends = [[getattr(row, f"{prefix}{name}_{end}") for end in ("low", "high")] for row in rows]
                found[f"{prefix}{name} covers"] += [low <= 0 <= high for low, high in ends]
                found[f"{prefix}{name} rejects"] += [getattr(row, f"{prefix}p") <= 0.05 for row in rows]
    return {name: np.mean(values) for name, values in found.items()}


def _retrained(classification, field, own_reference):
    """The same types on other training days, which if need be take the first ones' mean as a fit would."""
    if own_reference:
        field = replace(field, values=field.values - field.values.mean(axis=0) + _mean_of(classification))
    return replace(classification, catalogue=assign(classification, field).catalogue)


def _mean_of(classification):
    maps = classification.composites()
    return (maps["mean"] * maps["frequency"]).sum("type").values.ravel().astype("f4")


if __name__ == "__main__":
    for measure, cases in {
        of_trends: [(100, 10, 5), (100, 30, 3), (60, 30, 9), (15, 60, 27)],
        of_models: [(120, 20, False), (120, 20, True), (120, 8, True)],
    }.items():
        for case in cases:
            shares = ", ".join(f"{name} {share:.1%}" for name, share in measure(*case).items())
            print(f"{measure.__name__}{case}: {shares}", flush=True)
