"""An outside catalogue as a classification of a field, to be evaluated and compared like our own."""

from dataclasses import replace

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import described
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.learning import Preparations
from ctc_engine.readers import Source
from ctc_engine.readers.tables.labels import is_number, read_labels
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.methods import MAX_TYPES, Imported


@reproducible
def import_catalogue(
    field: Field, spec: ClassificationSpec, source: Source, limits: Limits | None = None
) -> Classification:
    """The classification of those selected days that the catalogue gives a type."""
    if not isinstance(spec.method, Imported):
        raise InputError("not_imported", 'A catalogue file goes with the method "imported".')
    try:
        outside = read_labels(source, spec.method, field.calendar, limits or Limits())
    except InputError as error:
        raise InputError(error.code, error.detail.replace("`table.", "`method.")) from None
    whole = Preparations().of(field, spec)
    days = np.intersect1d(whole.dates, outside.index).astype(whole.dates.dtype)
    given = outside[days]
    if given.nunique() < 2 or outside.nunique() > MAX_TYPES:
        raise InputError(
            "unusable_catalogue",
            f"{source.name} has {outside.nunique()} types, and {given.nunique()} on the selected days "
            f"({dates.span(whole.dates)}). It needs 2 to {MAX_TYPES}. Check `method.column` and the dates.",
        )
    names = _in_order(set(outside))
    prepared, labels = whole.on(days), given.map({name: n for n, name in enumerate(names)}).to_numpy(np.int64)
    if lacking := len(whole.dates) - len(days):
        note = f"{source.name} has no type on {lacking} selected days."
        prepared = replace(prepared, notes=(*whole.notes, note))
    centres, used = prepared.samples.centroids(labels, len(names)), np.isin(range(len(names)), labels)
    return described(prepared, spec, Fit({"centres": centres, "used": used}, labels, names, numbered=True))


def _in_order(labels: set[str]) -> list[str]:
    """Types that count from 1 keep their numbers. Any others are sorted, and keep their labels as names."""
    if not all(map(is_number, labels)):
        return sorted(labels)
    numbers = sorted(map(int, labels))
    counted = numbers[0] >= 1 and numbers[-1] <= min(2 * len(numbers), MAX_TYPES)
    return [str(number) for number in (range(1, numbers[-1] + 1) if counted else numbers)]
