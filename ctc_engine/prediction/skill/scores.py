"""Brier scores, skills and reliability by lead, each from sums by block and lead."""

from typing import Any

import numpy as np

from ctc_engine.numerics.contingency import plain, ratio
from ctc_engine.prediction.skill import blocks
from ctc_engine.prediction.skill.cases import Cases
from ctc_engine.specs.verification import LeadSkill

_BINS = 10


class _Cells:
    """The cases' places in a table of blocks by leads."""

    def __init__(self, cases: Cases, calendar: str) -> None:
        self.leads, lead = np.unique(cases.lead, return_inverse=True)
        block = blocks.blocks_of(cases.date, calendar)
        self._shape, self._cell = (block.max() + 1, len(self.leads)), block * len(self.leads) + lead

    def sums(self, values: np.ndarray, where: np.ndarray | bool = True) -> np.ndarray:
        return np.bincount(self._cell, np.where(where, values, 0), np.prod(self._shape)).reshape(self._shape)

    def mean(self, values: np.ndarray) -> np.ndarray:
        known = ~np.isnan(values)
        return ratio(self.sums(values, known).sum(axis=0), self.sums(known).sum(axis=0))

    def skill(self, scores: np.ndarray, reference: np.ndarray) -> np.ndarray:
        both = ~np.isnan(scores + reference)
        return 1 - blocks.quotients(self.sums(scores, both), self.sums(reference, both))[[0, 2, 1]]

    def binned(self, bins: np.ndarray, *values: np.ndarray | None) -> list[np.ndarray]:
        """Cases by types, to blocks by leads by bins. None counts them."""
        places, shape = (self._cell[:, None] * _BINS + bins).ravel(), (*self._shape, _BINS)
        flat = (one if one is None else one.ravel() for one in values)
        return [np.bincount(places, one, np.prod(shape)).reshape(shape) for one in flat]


def by_lead(cases: Cases, calendar: str, type: int | None = None) -> list[LeadSkill]:
    """Over all types, or of one alone."""
    if not len(cases):
        return []
    cells = _Cells(cases, calendar)
    columns = slice(type - 1, type) if type else slice(None)
    types = np.arange(1, cases.shares.shape[1] + 1)[columns]
    forecast, truth = cases.shares[:, columns], (cases.observed[:, None] == types).astype(float)

    def score(shares: np.ndarray, outcome: np.ndarray = truth) -> np.ndarray:
        return np.square(shares[:, columns] - outcome).sum(axis=1)

    brier, calibrated = score(cases.shares), score(cases.calibrated)
    occurred = cases.observed == type if type else np.ones(len(cases), bool)
    persisted = (cases.before != cases.observed) * (1.0 * occurred + (not type or cases.before == type))
    references = {
        "climatology": score(cases.climatology),
        "persistence": np.where(cases.before > 0, persisted, np.nan),
        "against": score(cases.against, cases.against_observed[:, None] == types),
    }
    counts, occurrences = cells.sums(np.ones(len(cases))), cells.sums(occurred)
    bounded = {f"{name}_skill": cells.skill(brier, scores) for name, scores in references.items()} | {
        "brier": blocks.quotients(cells.sums(brier), counts),
        "calibrated_skill": cells.skill(calibrated, brier),
        "hit_rate": blocks.shares(cells.sums(cases.likeliest == cases.observed, occurred), occurrences),
    }
    sampling = ratio((forecast * (1 - forecast)).sum(axis=1), cases.members - 1)
    means = references | {"fair": brier - sampling, "calibrated": calibrated}
    table = {f"{name}_brier": plain(cells.mean(scores)) for name, scores in means.items()}
    table |= _with_ends(bounded) | {
        "lead_days": cells.leads.tolist(),
        "cases": counts.sum(axis=0).tolist(),
        "occurred": occurrences.sum(axis=0).tolist() if type else [None] * len(cells.leads),
        "calibrated_cases": cells.sums(~np.isnan(calibrated)).sum(axis=0).tolist(),
        "reliability": _reliability(cells, forecast, truth),
    }
    return list(map(LeadSkill.model_validate, _rows(table)))


def _reliability(cells: _Cells, forecast: np.ndarray, truth: np.ndarray) -> list[list[dict[str, Any]]]:
    bins = np.minimum((forecast * _BINS + 1e-9).astype(int), _BINS - 1)
    counts, said, hits = cells.binned(bins, None, forecast, truth)
    table = _with_ends({"observed": blocks.shares(hits, counts)}) | {
        "forecast": plain(ratio(said.sum(axis=0), counts.sum(axis=0))),
        "count": counts.sum(axis=0).tolist(),
    }
    return [[row for row in _rows(lead) if row["count"]] for lead in _rows(table)]


def _with_ends(bounded: dict[str, np.ndarray]) -> dict[str, Any]:
    return {
        name + end: plain(values)
        for name, three in bounded.items()
        for end, values in zip(("", "_low", "_high"), three, strict=True)
    }


def _rows(table: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
