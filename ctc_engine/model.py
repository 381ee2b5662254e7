"""The frozen model: all that is needed to type a day as the training days were typed."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.catalogue import Catalogue
from ctc_engine.methods import Rule, module_of
from ctc_engine.preparation import Preparation, Prepared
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
    outlier_distance: float

    def catalogue(
        self, prepared: Prepared, misfit: np.ndarray | None = None, labels: np.ndarray | None = None
    ) -> Catalogue:
        """Type these days. A fit passes the misfit that it has, and its labels if they are not the rule's."""
        if misfit is None:
            misfit = module_of(self.spec.method).misfit(self.spec.method, self.rule, prepared)
        days, ranked = np.arange(len(misfit)), misfit[:, self.order]
        chosen = ranked.argmin(axis=1)
        if labels is not None:
            chosen = (labels[:, None] == self.order).argmax(axis=1)
        ranked[days, chosen] = np.inf
        runner_up = np.where(np.isfinite(ranked.min(axis=1)), ranked.argmin(axis=1) + 1, 0)
        own = self.order[chosen]
        distance = np.sqrt(prepared.maps.squared_distances(self.centroids)[days, own])
        distance[~self.trained[own]] = np.nan
        return Catalogue(
            dates=prepared.dates,
            calendar=prepared.field.calendar,
            types=chosen + 1,
            distance=distance,
            runner_up=runner_up,
            outlier=~(distance <= self.outlier_distance),
            provisional=np.isin(prepared.dates, list(prepared.field.provisional)),
        )
