"""Mask, anomalies and weights, frozen at training and applied alike to any day."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics import eofs, parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.kernels import Layer, frozen
from ctc_engine.preprocessing.selection import coarsened
from ctc_engine.preprocessing.steps import (
    STEPS,
    Balancing,
    Centring,
    Climatology,
    Days,
    Formula,
    Step,
    Weighting,
)
from ctc_engine.specs.classification import Anomaly
from ctc_engine.specs.dataset import Quantity

LEAST_COVER = 0.9
"""The share of the area that a day needs in order to have a type."""


@dataclass(frozen=True, eq=False)
class Normals:
    """What was learnt of one variable. The maps are on `grid`, in the quantity's units."""

    quantity: Quantity
    variable: str
    """Its name in the training files."""
    source: Grid
    """The points that a day must bring, before coarsening."""
    coarsen: int
    monthly: np.ndarray
    """The training days' mean in each of the twelve months; NaN in a month without any."""
    samples: int
    """The instants that a training day was made of."""
    climatology: Climatology
    centring: Centring
    weighting: Weighting
    balancing: Balancing

    @property
    def steps(self) -> dict[str, Step]:
        return {name: getattr(self, name) for name in STEPS}

    @property
    def grid(self) -> Grid:
        return coarsened(self.source, self.coarsen)

    @property
    def weights(self) -> np.ndarray:
        return self.weighting.weights

    @property
    def anomaly(self) -> Anomaly:
        return self.climatology.anomaly

    @property
    def scale(self) -> np.ndarray:
        """What multiplies each point's anomaly in a prepared day."""
        return np.sqrt(self.weights) * self.balancing.gain

    def layer(self, field: Field, rows: np.ndarray) -> Layer:
        """These days of a field on `grid`. A missing point takes its climatological value."""
        formula, days = Formula.unchanged(len(rows), self.grid.size), Days(field.dates[rows], field.calendar)
        for step in self.steps.values():
            formula = step.apply(formula, days)
        return Layer(frozen(field.values), rows, *formula)

    def restored(self, means: np.ndarray, days: Days, shares: np.ndarray) -> dict[str, np.ndarray]:
        """Means of prepared days, as they were before each step."""
        before = {}
        for name, step in reversed(self.steps.items()):
            before[name] = means = step.invert(means, days, shares)
        return before


@dataclass(frozen=True, eq=False)
class Preparation:
    """A prepared day is each variable's map in turn, then the same for each earlier day of its sequence."""

    variables: tuple[Normals, ...]
    sequence: int

    @property
    def main(self) -> Normals:
        return self.variables[0]

    def samples(self, fields: tuple[Field, ...], days: np.ndarray) -> Samples:
        layers = tuple(
            normals.layer(field, np.searchsorted(field.dates, dates.shifted(days, field.calendar, -lag)))
            for lag in range(self.sequence)
            for normals, field in zip(self.variables, fields, strict=True)
        )
        # Correlations ignore a map's level, and must ignore the difference of level between variables too.
        centres = [(one.centring.centre, one) for one in self.variables]
        offset = [(centre - centre @ one.weights) * one.scale for centre, one in centres]
        flat = [np.sqrt(one.weights * one.balancing.share) for one in self.variables]
        return Samples(
            layers, np.ones(len(days)), *(np.concatenate(row * self.sequence) for row in (offset, flat))
        )


@dataclass(frozen=True, eq=False)
class Prepared:
    """Days that are ready for a method."""

    preparation: Preparation
    fields: tuple[Field, ...]
    """One for each variable, on its grid."""
    dates: np.ndarray
    maps: Samples
    """The full prepared field, which metrics and composites see."""
    axes: np.ndarray | None = None
    """The principal axes, if the spec asks for `pca`."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, preparation: Preparation, fields: tuple[Field, ...], days: np.ndarray) -> "Prepared":
        return cls(preparation, fields, days, preparation.samples(fields, days))

    @property
    def calendar(self) -> str:
        return self.fields[0].calendar

    @cached_property
    def samples(self) -> Samples:
        """What the method sees."""
        return self.maps if self.axes is None else Samples.of(self.maps.products(self.axes))

    @cached_property
    def raw(self) -> Samples:
        """The main variable with no climatology removed, whatever the spec's anomaly."""
        main = self.preparation.main
        nothing = replace(main.climatology, anomaly="none", maps=np.zeros((1, main.grid.size)))
        mean = Centring(main.climatology.maps[0] + main.centring.centre)
        whole = replace(main, climatology=nothing, centring=mean, balancing=Balancing())
        return Preparation((whole,), sequence=1).samples(self.fields[:1], self.dates)

    def on(self, days: np.ndarray) -> "Prepared":
        """Only these of the days."""
        if len(days) == len(self.dates):
            return self
        return replace(self, dates=days, maps=self.preparation.samples(self.fields, days))

    def with_pca(self, pca: int | float | None) -> "Prepared":
        if pca is None:
            return self
        if isinstance(pca, float):
            return replace(self, axes=eofs.axes_holding(self.maps, pca))
        axes = eofs.leading(self.maps, min(pca, len(self.maps), self.maps.points)).axes
        if len(axes) < pca:
            raise InputError(
                "too_many_components",
                f"`preprocessing.pca` is {pca}, but the days span only {len(axes)} components. Lower it.",
            )
        return replace(self, axes=axes)


def has_sequence(available: list[np.ndarray], days: np.ndarray, calendar: str, length: int) -> np.ndarray:
    """Which days are among each variable's available dates, and so are the rest of their sequences."""
    needed = [dates.shifted(days, calendar, -lag) for lag in range(length)]
    return np.all([np.isin(some, held) for some in needed for held in available], axis=0)


def cover(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of the weight that has data, on each of these days."""
    gaps = parallel.each(
        lambda block: np.isnan(values[rows[block]]) @ weights, parallel.blocks(len(rows), 64)
    )
    return 1 - np.concatenate(gaps) / weights.sum()
