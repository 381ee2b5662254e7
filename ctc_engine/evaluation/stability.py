"""Whether days keep their types when a method sees coarser space or thinner time (China 3.6)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy  # Its parts load on first use, and this one is slow to.

from ctc_engine import progress
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import fit
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.evaluation.comparison import agreement
from ctc_engine.evaluation.regrouping import as_groups
from ctc_engine.numerics.contingency import crosstab, plain, ratio, row_shares
from ctc_engine.preprocessing.learning import Preparations
from ctc_engine.specs.evaluation import Refit

_LEAST_SIDE = 3
"""The fewest rows and columns on which a high or a low can be closed."""


class Refitted(NamedTuple):
    refit: Refit
    catalogue: Catalogue | None = None


def refits(originals: list[tuple[Classification, Field]], along: str, factor: int) -> list[Refitted]:
    """Refit each with its selection's `coarsen` or `every` multiplied by the factor."""
    preparations, found = Preparations(), []
    for original, field in progress.steps(originals):
        spec = original.model.spec
        selection = spec.selection.model_copy(update={along: getattr(spec.selection, along) * factor})
        spec = spec.model_copy(update={"selection": selection})
        try:
            if along == "coarsen":
                _require_a_map(original, factor)
            again = fit(preparations.of(field, spec), spec)
        except InputError as error:
            found.append(Refitted(Refit(factor=factor, reason=str(error))))
        else:
            if original.summary.merge:
                types = as_groups(original, again.catalogue.dates, again.catalogue.types - 1) + 1
                again = replace(original, catalogue=replace(again.catalogue, types=types))
            found.append(Refitted(matched(agreement(original, again), factor), again.catalogue))
    return found


def _require_a_map(original: Classification, factor: int) -> None:
    rows, columns = original.model.preparation.main.grid.shape
    if (most := min(rows, columns) // _LEAST_SIDE) < factor:
        raise InputError(
            "too_coarse",
            f"Means of {factor} x {factor} points leave {rows // factor} x {columns // factor} of the grid's "
            f"{rows} x {columns}, and a pattern needs {_LEAST_SIDE} x {_LEAST_SIDE}. "
            + (f"Set `stability.coarsen` to {most}." if most > 1 else "This grid cannot be coarsened."),
        )


def matched(table: np.ndarray, factor: int) -> Refit:
    confusion, recall = paired(table)
    return Refit(factor=factor, days=table.sum(), macro_recall=plain(recall), confusion=plain(confusion))


def recall(labels: np.ndarray, others: np.ndarray) -> float:
    """Between two sets of labels for the same days."""
    first, second = labels.astype(np.int64), others.astype(np.int64)
    return paired(crosstab(first, second, first.max() + 1, second.max() + 1))[1]


def paired(table: np.ndarray) -> tuple[np.ndarray, float]:
    """Row shares and macro recall, with types paired so that most days agree. An odd one gets no days."""
    table = np.pad(table, [(0, 0), (0, max(len(table) - table.shape[1], 0))])
    _, partners = scipy.optimize.linear_sum_assignment(table, maximize=True)
    confusion = row_shares(table)[:, partners]
    return confusion, float(ratio(np.nansum(confusion.diagonal()), np.count_nonzero(table.any(axis=1))))
