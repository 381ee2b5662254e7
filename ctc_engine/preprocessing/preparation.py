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
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.selection import coarsened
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
    weights: np.ndarray
    """They sum to one, and are zero where the point is masked."""
    anomaly: Anomaly
    climatology: np.ndarray
    """A constant map, then for `seasonal` the cosines' and the sines' of the harmonics."""
    reference: np.ndarray
    """The times of year of the days that it was fitted to."""
    centre: np.ndarray
    """The training days' mean, less the climatology."""
    monthly: np.ndarray
    """The training days' mean in each of the twelve months; NaN in a month without any."""
    samples: int = 1
    """The instants that a training day was made of."""
    share: float = 1
    """Its part of the weight, on each day of a sequence."""
    factor: float = 1
    """It makes this variable's anomalies as large as the first one's."""

    @property
    def grid(self) -> Grid:
        return coarsened(self.source, self.coarsen)

    @property
    def mean(self) -> np.ndarray:
        return self.climatology[0] + self.centre

    @property
    def scale(self) -> np.ndarray:
        """What multiplies each point's anomaly in a prepared day."""
        return np.sqrt(self.weights * self.share) * self.factor

    def terms(self, days: np.ndarray, calendar: str) -> np.ndarray:
        return annual_cycle.terms(days, calendar, len(self.climatology) // 2)

    def holds_on(self, days: np.ndarray, calendar: str) -> np.ndarray:
        """Harmonics say nothing of a time of year that lies far from every reference day."""
        if self.anomaly != "seasonal":
            return np.ones(len(days), bool)
        times, which = np.unique(dates.year_fraction(days, calendar), return_inverse=True)
        return np.take(annual_cycle.near(times, self.reference).any(axis=1), which)

    def layer(self, field: Field, rows: np.ndarray) -> Layer:
        """These days of a field on `grid`. A missing point takes its climatological value."""
        maps = np.vstack([self.mean, self.climatology[1:]]) * self.scale
        return Layer(
            frozen(field.values), rows, self.scale, self.terms(field.dates[rows], field.calendar), maps
        )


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
        offset = [(one.centre - one.centre @ one.weights) * one.scale for one in self.variables]
        flat = [np.sqrt(one.weights * one.share) for one in self.variables]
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
        whole = replace(main, climatology=np.zeros((1, main.grid.size)), centre=main.mean, share=1)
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
