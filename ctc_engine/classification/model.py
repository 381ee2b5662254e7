"""The frozen model: all that is needed to type a day as the training days were typed."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.classification import outliers
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.methods.protocol import Rule
from ctc_engine.methods.table import entry_of
from ctc_engine.preprocessing.preparation import Preparation, Prepared
from ctc_engine.specs.classification import ClassificationSpec


@dataclass(frozen=True, eq=False)
class Model:
    spec: ClassificationSpec
    preparation: Preparation
    axes: np.ndarray | None
    rule: Rule
    order: np.ndarray
    """The rule's label for each type."""
    centroids: np.ndarray
    """Each label's mean prepared day."""
    trained: np.ndarray
    """Whether each label had any training days."""
    outlier_limits: np.ndarray
    """The distances beyond which a day is an outlier, through the year."""

    def assign(self, prepared: Prepared) -> Catalogue:
        """Type these days by the frozen rule."""
        misfit = entry_of(self.spec.method).algorithm.misfit(self.spec.method, self.rule, prepared)
        labels = self.order[misfit[:, self.order].argmin(axis=1)]
        return self.catalogue(prepared, misfit, labels, prepared.maps.squares_within(self.centroids, labels))

    def catalogue(
        self, prepared: Prepared, misfit: np.ndarray, labels: np.ndarray, within: np.ndarray
    ) -> Catalogue:
        """The catalogue of days with these labels, at these squared distances from their centroids."""
        chosen, others = (labels[:, None] == self.order).argmax(axis=1), misfit[:, self.order]
        others[np.arange(len(labels)), chosen] = np.inf
        distance = np.where(self.trained[labels], np.sqrt(within), np.nan)
        limit = outliers.limit_at(dates.year_fraction(prepared.dates, prepared.calendar), self.outlier_limits)
        return Catalogue(
            dates=prepared.dates,
            calendar=prepared.calendar,
            types=chosen + 1,
            distance=distance,
            runner_up=np.where(np.isfinite(others.min(axis=1)), others.argmin(axis=1) + 1, 0),
            outlier=~(distance <= limit),
            provisional=np.isin(
                prepared.dates, [date for field in prepared.fields for date in field.provisional]
            ),
            indices=entry_of(self.spec.method).indices(self.spec.method, prepared),
        )
