"""Whether days keep their types when a method sees coarser space or thinner time (China 3.6)."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import fit
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.evaluation.comparison import agreement
from ctc_engine.numerics.contingency import plain, row_shares
from ctc_engine.preprocessing.learning import Preparations
from ctc_engine.specs.evaluation import Refit


def refits(originals: list[tuple[Classification, Field]], along: str, factor: int) -> list[Refit]:
    """Refit each with its selection's `coarsen` or `every` multiplied by the factor."""
    preparations, found = Preparations(), []
    for original, field in progress.steps(originals):
        spec = original.model.spec
        selection = spec.selection.model_copy(update={along: getattr(spec.selection, along) * factor})
        spec = spec.model_copy(update={"selection": selection})
        try:
            table = agreement(original, fit(preparations.of(field, spec), spec))
        except InputError as error:
            found.append(Refit(factor=factor, reason=str(error)))
        else:
            found.append(matched(table, factor))
    return found


def matched(table: np.ndarray, factor: int) -> Refit:
    """Pair the types so that most days agree. A type with no partner has an empty column."""
    table = np.pad(table, [(0, 0), (0, max(len(table) - table.shape[1], 0))])
    _, partners = linear_sum_assignment(table, maximize=True)
    confusion = row_shares(table)[:, partners]
    recall = np.nanmean(confusion.diagonal())
    return Refit(factor=factor, days=table.sum(), macro_recall=recall, confusion=plain(confusion))
