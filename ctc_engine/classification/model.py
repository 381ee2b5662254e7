"""The frozen model: all that is needed to type a day as the training days were typed."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.classification import outliers, regimes
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.regime_index import RegimeIndex
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.methods.protocol import Rule, Untypable
from ctc_engine.methods.table import entry_of
from ctc_engine.preprocessing.preparation import Preparation, Prepared
from ctc_engine.specs.classification import ClassificationSpec, Regimes
from ctc_engine.specs.methods import AnyMethod


@dataclass(frozen=True, eq=False)
class Model:
    spec: ClassificationSpec
    preparation: Preparation
    axes: np.ndarray | None
    rule: Rule
    order: np.ndarray
    """Each type's label. After the rule's own come "No regime", and numbers that a match left empty."""
    centroids: np.ndarray
    """Each label's mean prepared day."""
    trained: np.ndarray
    """Whether each label had any training days."""
    outlier_limits: np.ndarray
    """The distances beyond which a day is an outlier, through the year. NaN if too few days tell them."""
    index: RegimeIndex | None = None
    means: np.ndarray | None = None
    """Each label's mean map of each variable, if its centroid does not tell that."""
    recent: tuple[Field, ...] = ()
    """Each variable's last maps of the training record, if a day needs earlier ones."""

    @property
    def regimes(self) -> Regimes | None:
        """If each type has a daily index."""
        return self.spec.regimes

    @property
    def no_regime(self) -> int | None:
        """The number of the type whose days are in no life cycle."""
        return len(self.order) if self.spec.life_cycles else None

    def assign(self, prepared: Prepared) -> Catalogue:
        """Type these days by the frozen rule. A life cycle is judged by them alone."""
        return self.typed(prepared, *self.misfits(prepared))

    def misfits(self, prepared: Prepared) -> tuple[np.ndarray, np.ndarray]:
        """By label: the method's, and the one that decides."""
        misfit = deciding = entry_of(self.spec.method).algorithm.misfit(self.spec.method, self.rule, prepared)
        if self.index and self.spec.life_cycles:
            deciding = regimes.misfit(
                self.index.of(prepared), dates.ordinals(*prepared.days), self.spec.life_cycles
            )
        return misfit, deciding

    def typed(self, prepared: Prepared, misfit: np.ndarray, deciding: np.ndarray) -> Catalogue:
        labels = self.order[self.by_type(deciding).argmin(axis=1)]
        within = prepared.maps.squares_within(self.centroids, labels)
        return self.catalogue(prepared, misfit, deciding, labels, within)

    def catalogue(
        self,
        prepared: Prepared,
        misfit: np.ndarray,
        deciding: np.ndarray,
        labels: np.ndarray,
        within: np.ndarray,
    ) -> Catalogue:
        """The catalogue of days with these labels, at these squared distances from their centroids.

        `misfit` is the method's, and `deciding` the one that the labels go by.
        """
        chosen, others = (labels[:, None] == self.order).argmax(axis=1), self.by_type(deciding)
        others[np.arange(len(labels)), chosen] = np.inf
        distance = np.where(self.trained[labels], np.sqrt(within), np.nan)
        limit = outliers.limit_at(dates.year_fraction(*prepared.days), self.outlier_limits)
        entry = entry_of(self.spec.method)
        indices = entry.indices(self.spec.method, prepared) | entry.memberships(self.by_type(misfit))
        return Catalogue(
            dates=prepared.dates,
            calendar=prepared.calendar,
            types=chosen + 1,
            distance=distance,
            runner_up=np.where(np.isfinite(others.min(axis=1)), others.argmin(axis=1) + 1, 0),
            outlier=~(distance <= limit) & ~np.isnan(limit),
            provisional=np.isin(
                prepared.dates, [date for field in prepared.fields for date in field.provisional]
            ),
            indices=indices | self._regime_indices(prepared),
            flags={"open_window": prepared.open_windows} if self.preparation.main.filter.reach else {},
        )

    def _regime_indices(self, prepared: Prepared) -> dict[str, np.ndarray]:
        columns = self.by_type(self.index.of(prepared)).T if self.index else ()
        return {str(number): index for number, index in enumerate(columns, 1) if np.isfinite(index).all()}

    def by_type(self, by_label: np.ndarray) -> np.ndarray:
        """A label that has no column is infinitely far."""
        lacking = len(self.centroids) - by_label.shape[1]
        return np.pad(by_label, [(0, 0), (0, lacking)], constant_values=np.inf)[:, self.order]


def untypable(method: AnyMethod, prepared: Prepared) -> Untypable:
    reason, days = entry_of(method).untypable(method, prepared)
    return reason if days.any() else "flat_map", days | prepared.flat
