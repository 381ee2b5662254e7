"""How often equal and unequal classifications share a rank: `python -m benchmarks.shared_ranks`."""

import argparse
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

import ctc_engine as ctc
from benchmarks.measure import table
from benchmarks.planted import as_pressure, red
from ctc_engine.specs.evaluation import Evaluation

Trial = Callable[[np.random.Generator, int], Evaluation]
"""Of two classifications, `a` and `b`, on a fresh record of so many days."""

_CRITERIA = "ev", "edr", "pcr", "wsd", "silhouette", "mean_duration", "seasonality", "separability_1"


def mirrored(spoilt: float) -> Trial:
    """Fixed rules, by the signs at two points and at their mirror images. Some of `b`'s days are shuffled."""

    def trial(random: np.random.Generator, days: int) -> Evaluation:
        maps = red(random, days)
        pressure, fitted = as_pressure(maps), {}
        field = ctc.read(pressure)
        for label, column, share in ("a", 2, 0), ("b", -3, spoilt):
            types = 1 + (maps[:, 1, column] > 0) + 2 * (maps[:, 5, column] > 0)
            moved = random.random(days) < share
            types[moved] = random.permutation(types[moved])
            fitted[label] = ctc.fit(field, "imported", catalogue=pd.Series(types, pressure.time.values))
        return ctc.evaluate(fitted, surface={"mean": field}).evaluation

    return trial


def reseeded(method: str, **options: object) -> Trial:
    def trial(random: np.random.Generator, days: int) -> Evaluation:
        field = ctc.read(as_pressure(red(random, days)))
        fitted = {
            label: ctc.fit(field, method, seed=int(random.integers(2**31)), **options) for label in "ab"
        }
        return ctc.evaluate(fitted, surface={"mean": field}).evaluation

    return trial


def shared(trial: Trial, years: int, records: int) -> dict[str, float]:
    """By criterion, the share of the records on which the two have one rank."""
    alike = defaultdict(list)
    for seed in range(records):
        for criterion, places in trial(np.random.default_rng([years, seed]), 365 * years).rankings.items():
            alike[criterion].append([place.rank for place in places] == [1, 1])
    return {criterion: float(np.mean(found)) for criterion, found in alike.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=200, help="for each row")
    records = parser.parse_args().records
    trials = [
        ("Equal fixed rules", 6, mirrored(0)),
        ("Equal fixed rules", 12, mirrored(0)),
        ("k-means, one start, two seeds", 8, reseeded("kmeans", k=6, restarts=1)),
        ("SOM, ten starts, two seeds", 8, reseeded("som", rows=2, cols=3, epochs=3)),
        ("One rule with 10% of its days shuffled", 12, mirrored(0.1)),
    ]
    rows = (
        [name, years, *(f"{100 * found[criterion]:.0f}" for criterion in _CRITERIA)]
        for name, years, trial in trials
        for found in [shared(trial, years, records)]
    )
    table(f"Shared ranks, in per cent of {records} synthetic records.", ["Pair", "Years", *_CRITERIA], rows)


if __name__ == "__main__":
    main()
