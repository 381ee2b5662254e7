"""Two classifications side by side, on their common days (Europe's Table 3)."""

from itertools import combinations

import numpy as np
import scipy  # Its parts load on first use, and they are slow to.

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.numerics import correlations
from ctc_engine.numerics.contingency import crosstab, plain, ratio, row_shares
from ctc_engine.specs.evaluation import Comparison


def compare_all(classifications: dict[str, Classification]) -> list[Comparison]:
    several = len(classifications) > 1
    composites = {key: one.composites()["anomaly"].values for key, one in classifications.items() if several}
    comparisons = []
    for (first, a), (second, b) in combinations(classifications.items(), 2):
        table = agreement(a, b)
        found = Comparison(first=first, second=second, days=table.sum(), **agreement_indices(table))
        found.counts, found.shares = table.tolist(), plain(row_shares(table))
        if a.model.preparation.main.grid.matches(b.model.preparation.main.grid):
            weights = a.model.preparation.main.weights * (b.model.preparation.main.weights > 0)
            found.pattern_correlation = plain(
                correlations.of_maps(composites[first], composites[second], weights)
            )
        comparisons.append(found)
    return comparisons


def agreement(first: Classification, second: Classification) -> np.ndarray:
    """The common days, counted by the first's type and the second's."""
    a, b = first.catalogue, second.catalogue
    in_a, in_b = dates.common(a.dates, a.calendar, b.dates, b.calendar)
    return crosstab(a.types[in_a] - 1, b.types[in_b] - 1, len(first.types), len(second.types))


def agreement_indices(table: np.ndarray) -> dict[str, float | None]:
    """Rand, adjusted Rand, and mutual information over the mean of the two entropies.

    scikit-learn would count the table afresh for each index, and a study has up to 1,225 pairs.
    """
    parts = table, table.sum(axis=1), table.sum(axis=0), table.sum()
    both, first, second, pairs = (np.sum(counts * (counts - 1) / 2) for counts in parts)
    joint, rows, columns = (scipy.special.entr(ratio(counts, table.sum())).sum() for counts in parts[:3])
    chance = ratio(first * second, pairs)
    return {
        "rand": plain(1 - ratio(first + second - 2 * both, pairs)),
        "adjusted_rand": plain(ratio(both - chance, (first + second) / 2 - chance)),
        "nmi": plain(ratio(rows + columns - joint, (rows + columns) / 2)),
    }
