"""Mask, anomalies and weights, frozen at training and applied alike to any day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics import eofs, parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.kernels import Layer
from ctc_engine.preprocessing.coverage import LEAST_COVER, among, around, cover, throughout
from ctc_engine.preprocessing.filtering import Filter
from ctc_engine.preprocessing.normalising import Normalising
from ctc_engine.preprocessing.selection import coarsened
from ctc_engine.preprocessing.steps import Balancing, Centring, Climatology, Days, Saved, Trend, Weighting
from ctc_engine.specs.classification import Anomaly, Reach
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.day import Reason

STEPS: dict[str, type[Saved]] = {
    "climatology": Climatology,
    "trend": Trend,
    "filter": Filter,
    "normalising": Normalising,
    "centring": Centring,
    "weighting": Weighting,
    "balancing": Balancing,
}
"""In the order in which they apply, under the names that `Normals` and `model.nc` give them."""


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
    trend: Trend
    filter: Filter
    normalising: Normalising
    centring: Centring
    weighting: Weighting
    balancing: Balancing
    trained: Climatology | None = None
    """The training days' climatology, while a climate model's own takes its place. It is never saved."""

    @property
    def steps(self) -> dict[str, Saved]:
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

    @property
    def reshapes(self) -> bool:
        """Whether a mean of prepared days no longer tells the mean of their maps."""
        return bool(self.filter.reach) or not self.normalising.is_neutral

    def has_months_of(self, other: "Normals") -> bool:
        """Whether the monthly means agree but for rounding, as when both are of the same days."""
        return np.allclose(self.monthly, other.monthly, rtol=1e-6, atol=1e-4, equal_nan=True)

    def usable(self, field: Field, days: np.ndarray) -> np.ndarray:
        """Those of these dates on which the field has enough of the area, and there is a climatology."""
        rows = np.flatnonzero(np.isin(field.dates, days))
        held = field.dates[rows[cover(field.values, rows, self.weights) >= LEAST_COVER]]
        return held[self.climatology.holds_on(Days(held, field.calendar))]

    def neighbours(self, field: Field, days: np.ndarray) -> np.ndarray:
        """The dates that these days are filtered with."""
        if not self.filter.reach:
            return days
        return self.usable(field, around(days, field.calendar, Reach().widened(self.filter.reach)))

    def anomalies(self, field: Field, days: np.ndarray, neighbours: np.ndarray) -> Layer:
        """These days of a field on `grid`, as far as the filter. A missing point takes its normal value."""
        layer, held = (
            Layer.of(field.values).on(np.searchsorted(field.dates, neighbours)),
            Days(neighbours, field.calendar),
        )
        layer = self.trend.apply(self.climatology.apply(layer, held), held)
        return self.filter.apply(layer, dates.ordinals(*held), dates.ordinals(days, field.calendar))

    def finished(self, anomalies: Layer, days: Days) -> Layer:
        for step in self.normalising, self.centring, self.weighting, self.balancing:
            anomalies = step.apply(anomalies, days)
        return anomalies

    def usual(self, days: Days, shares: np.ndarray) -> np.ndarray:
        """Means of what anomalies depart from. `shares` is days by means: their weights in each."""
        maps = shares.T @ self.climatology.terms(days) @ self.climatology.maps
        if self.trend.slope is None:
            return maps
        return maps + np.outer(shares.T @ (days.years - self.trend.middle), self.trend.slope)

    def unweighted(self, prepared: np.ndarray) -> np.ndarray:
        """Prepared maps, or means of them, as anomalies in the field's units. A masked point is NaN."""
        return prepared / np.where(self.weights > 0, self.scale, np.nan) + self.centring.centre


@dataclass(frozen=True, eq=False)
class Preparation:
    """A prepared day is each variable's map in turn, then the same for each earlier day of its sequence."""

    variables: tuple[Normals, ...]
    sequence: int
    span: tuple[int, int] = (0, 99991231)
    """The first and last date of the record that it was learnt from."""

    @property
    def main(self) -> Normals:
        return self.variables[0]

    @property
    def reach(self) -> Reach:
        return Reach(back=self.sequence - 1).widened(self.main.filter.reach)

    def in_sequences(self, days: np.ndarray, calendar: str) -> np.ndarray:
        return around(days, calendar, Reach(back=self.sequence - 1))

    def samples(self, anomalies: Sequence[Layer], days: Days) -> Samples:
        """From each variable's anomalies on the days `in_sequences`."""
        held = Days(self.in_sequences(*days), days.calendar)
        whole = [one.finished(layer, held) for one, layer in zip(self.variables, anomalies, strict=True)]
        rows = np.searchsorted(held.dates, days.dates)
        layers = tuple(layer.on(rows - lag) for lag in range(self.sequence) for layer in whole)
        # Correlations ignore a map's level, and must ignore the difference of level between variables too.
        centres = [(one.centring.centre, one) for one in self.variables]
        offset = [(centre - centre @ one.weights) * one.scale for centre, one in centres]
        flat = [np.sqrt(one.weights * one.balancing.share) for one in self.variables]
        return Samples(
            layers, np.ones(len(rows)), *(np.concatenate(row * self.sequence) for row in (offset, flat))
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
    neighbours: tuple[np.ndarray, ...]
    """For each variable, the dates that the days were made from."""
    axes: np.ndarray | None = None
    """The principal axes, if the spec asks for `pca`."""
    notes: tuple[str, ...] = ()
    reference: np.ndarray | None = None
    """In training, the dates of the selected months in the reference period."""

    @classmethod
    def of(cls, preparation: Preparation, fields: tuple[Field, ...], days: np.ndarray) -> "Prepared":
        calendar, pairs = fields[0].calendar, list(zip(preparation.variables, fields, strict=True))
        held = preparation.in_sequences(days, calendar)
        neighbours = tuple(one.neighbours(field, held) for one, field in pairs)
        anomalies = [
            one.anomalies(field, held, own) for (one, field), own in zip(pairs, neighbours, strict=True)
        ]
        return cls(
            preparation, fields, days, preparation.samples(anomalies, Days(days, calendar)), neighbours
        )

    @property
    def calendar(self) -> str:
        return self.fields[0].calendar

    @cached_property
    def samples(self) -> Samples:
        """What the method sees."""
        return self.maps if self.axes is None else Samples.of(self.maps.products(self.axes))

    @property
    def days(self) -> Days:
        return Days(self.dates, self.calendar)

    @property
    def open_windows(self) -> np.ndarray:
        """Which days were filtered without some of the days that the filter reaches."""
        return ~throughout(self.neighbours, *self.days, self.preparation.reach)

    @property
    def unsettled(self) -> np.ndarray:
        """Which days were made from a provisional map."""
        provisional = np.array([date for field in self.fields for date in field.provisional], np.int64)
        return among(provisional, *self.days, self.preparation.reach) > 0

    @property
    def flat(self) -> np.ndarray:
        """Which days could not be normalised, as they have no spread."""
        return np.any([layer.factors == 0 for layer in self.maps.layers], axis=0)

    @cached_property
    def whole(self) -> Field:
        """The main variable for rules that read whole maps: its climate, with the anomalies as prepared."""
        main, field = self.preparation.main, self.fields[0]
        if not main.reshapes and main.trend.slope is None and not main.trained:
            return field
        climate = main.trained or main.climatology
        rows, terms = np.searchsorted(field.dates, self.dates), climate.terms(self.days)
        values = np.empty((len(rows), main.grid.size), np.float32)
        for some in parallel.blocks(len(rows), 64):
            maps = main.unweighted(self.maps.dense(some)[:, : main.grid.size]) + terms[some] @ climate.maps
            values[some] = np.where(np.isnan(field.values[rows[some]]), np.nan, maps)
        return replace(field, values=values, dates=self.dates)

    @cached_property
    def raw(self) -> Samples:
        """`whole` as samples, whatever the spec's anomaly."""
        main, field = self.preparation.main, self.whole
        mean = Centring((main.trained or main.climatology).maps[0] + main.centring.centre)
        bare = replace(main, normalising=Normalising(), centring=mean, balancing=Balancing())
        layer = Layer.of(field.values).on(np.searchsorted(field.dates, self.dates))
        return Preparation((bare,), sequence=1).samples([layer], self.days)

    def on(self, days: np.ndarray) -> "Prepared":
        """Only these of the days."""
        if len(days) == len(self.dates):
            return self
        return replace(self, dates=days, maps=self.maps.on(np.searchsorted(self.dates, days)))

    def on_reference(self) -> "Prepared":
        """The reference days in place of these, for a rule that goes by what is usual."""
        if self.reference is None or np.array_equal(self.reference, self.dates):
            return self
        usable = faults(self.preparation, self.fields, self.reference) == ""
        return Prepared.of(self.preparation, self.fields, self.reference[usable])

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


def faults(preparation: Preparation, fields: tuple[Field, ...], days: np.ndarray) -> np.ndarray:
    """For each of these days, why it cannot be prepared; or an empty string."""
    calendar, sequence = fields[0].calendar, Reach(back=preparation.sequence - 1)
    near, pairs = (
        around(days, calendar, preparation.reach),
        list(zip(preparation.variables, fields, strict=True)),
    )
    usable = [one.usable(field, near) for one, field in pairs]
    known = np.all([one.climatology.holds_on(Days(days, calendar)) for one, _ in pairs], axis=0)
    found: dict[Reason, np.ndarray] = {
        "missing_variable": ~throughout([field.dates for field in fields], days, calendar, Reach()),
        "outside_climatology": ~known,
        "too_little_area": ~throughout(usable, days, calendar, Reach()),
        "incomplete_sequence": ~throughout(usable, days, calendar, sequence),
    }
    if period := preparation.main.filter.high_pass:
        # A lone day's high pass is zero everywhere.
        reach = Reach().widened(period // 2 - 1 or 1)
        found["incomplete_sequence"] |= np.any(
            [among(held, days, calendar, reach) < 2 for held in usable], axis=0
        )
    return np.select(list(found.values()), list(found), "")
