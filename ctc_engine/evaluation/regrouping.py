"""A refit of a merged classification. Its types are paired with the original's, and take their groups."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import MergedModel
from ctc_engine.data import dates
from ctc_engine.numerics.contingency import crosstab


def as_groups(original: Classification, days: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """From a refit's labels on these days, which count from 0. Without a merge, they stay."""
    if not isinstance(model := original.model, MergedModel):
        return labels
    first = model.fit.catalogue
    ours, theirs = dates.common(first.dates, first.calendar, days, first.calendar)
    table = crosstab(
        labels[theirs].astype(np.int64), first.types[ours] - 1, labels.max() + 1, len(model.groups)
    )
    partners = table.argmax(axis=1)  # For a type that is left over.
    rows, columns = linear_sum_assignment(table, maximize=True)
    partners[rows] = columns
    return model.groups[partners][labels]
