"""How long types last, and what follows them (China 3.3). A spell ends at any gap in the dates."""

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.numerics.contingency import crosstab, plain, ratio, row_shares
from ctc_engine.specs.evaluation import SPELL_CLASSES, Persistence, Spells


def persistence(catalogue: Catalogue, k: int) -> Persistence | None:
    labels = catalogue.types - 1
    linked = follows(catalogue)
    if not linked.any():
        return None
    starts = spell_starts(labels, linked)
    lengths = np.diff(starts, append=len(labels))
    transitions = crosstab(labels[:-1][linked], labels[1:][linked], k, k)
    return Persistence(
        by_days=_spells(lengths, weights=lengths),
        by_spells=_spells(lengths, weights=np.ones(len(lengths))),
        spells=len(lengths),
        longest=lengths.max(),
        mean_by_type=plain(ratio(np.bincount(labels, minlength=k), np.bincount(labels[starts], minlength=k))),
        transition_counts=transitions.tolist(),
        transitions=plain(row_shares(transitions)),
    )


def follows(catalogue: Catalogue) -> np.ndarray:
    """For each day but the first, whether it is the morrow of the one before."""
    return np.diff(dates.ordinals(catalogue.dates, catalogue.calendar)) == 1


def spell_starts(labels: np.ndarray, linked: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.r_[True, ~linked | (np.diff(labels) != 0)])


def _spells(lengths: np.ndarray, weights: np.ndarray) -> Spells:
    totals, _ = np.histogram(lengths, [*SPELL_CLASSES.values(), np.inf], weights=weights)
    shares = dict(zip(SPELL_CLASSES, totals / weights.sum(), strict=True))
    return Spells(shares=shares, mean=np.average(lengths, weights=weights))
