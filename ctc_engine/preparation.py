"""Mask, anomalies, weights and PCA: learnt from the training days, then applied alike to any day."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ctc_engine import components, dates, parallel
from ctc_engine.errors import InputError
from ctc_engine.field import Field
from ctc_engine.grid import Grid
from ctc_engine.samples import Samples
from ctc_engine.selection import coarsened, extract, select_days, select_points
from ctc_engine.specs.classification import ClassificationSpec, Preprocessing, Selection
from ctc_engine.specs.dataset import Quantity
from ctc_engine.tiles import Layer, frozen, weighted_sums

HARMONICS = 3
LEAST_COVER = 0.9
"""The share of the area that a day needs in order to have a type."""


@dataclass(frozen=True, eq=False)
class Preparation:
    """What was learnt. The maps are on `grid`, in the quantity's units."""

    quantity: Quantity
    source: Grid
    """The points that a day must bring, before coarsening."""
    coarsen: int
    weights: np.ndarray
    """They sum to one, and are zero where the point is masked."""
    climatology: np.ndarray
    """A constant map, then for `seasonal` a cosine's and a sine's for each harmonic."""
    centre: np.ndarray
    """The training days' mean, less the climatology."""

    @property
    def grid(self) -> Grid:
        return coarsened(self.source, self.coarsen)

    def terms(self, days: np.ndarray, calendar: str) -> np.ndarray:
        return harmonic_terms(days, calendar, len(self.climatology) // 2)

    def samples(self, field: Field, rows: np.ndarray) -> Samples:
        """These days of a field on `grid`. A missing point takes its climatological value."""
        scale, maps = np.sqrt(self.weights), self.climatology.copy()
        maps[0] += self.centre
        terms = self.terms(field.dates[rows], field.calendar)
        layer = Layer(frozen(field.values), rows, scale, terms, maps * scale)
        return Samples((layer,), np.ones(len(rows)), self.centre * scale)


@dataclass(frozen=True, eq=False)
class Prepared:
    """Days that are ready for a method."""

    preparation: Preparation
    field: Field
    rows: np.ndarray
    maps: Samples
    """The full prepared field, which metrics and composites see."""
    axes: np.ndarray | None = None
    """The principal axes, if the spec asks for `pca`."""
    notes: tuple[str, ...] = ()

    @property
    def dates(self) -> np.ndarray:
        return self.field.dates[self.rows]

    @cached_property
    def samples(self) -> Samples:
        """What the method sees."""
        return self.maps if self.axes is None else Samples.of(self.maps.project(self.axes)[0])

    def with_pca(self, pca: int | float | None) -> "Prepared":
        if pca is None:
            return self
        if isinstance(pca, float):
            return replace(self, axes=components.axes_holding(self.maps, pca))
        axes = components.leading(self.maps, min(pca, len(self.maps), self.maps.points)).axes
        if len(axes) < pca:
            raise InputError(
                "too_many_components",
                f"`preprocessing.pca` is {pca}, but the days span only {len(axes)} components. Lower it.",
            )
        return replace(self, axes=axes)


class Preparations:
    """Prepares each selection once, for all the specs that ask for it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Field, str, int | float | None], Prepared] = {}

    def of(self, field: Field, spec: ClassificationSpec, *, pca: bool = True) -> Prepared:
        settings = spec.selection.model_dump_json() + spec.preprocessing.model_dump_json(exclude={"pca"})
        whole, wanted = (field, settings, None), (field, settings, spec.preprocessing.pca if pca else None)
        if whole not in self._made:
            self._made[whole] = prepare(field, spec.selection, spec.preprocessing)
        if wanted not in self._made:
            self._made[wanted] = self._made[whole].with_pca(spec.preprocessing.pca)
        return self._made[wanted]


def harmonic_terms(days: np.ndarray, calendar: str, harmonics: int) -> np.ndarray:
    if not harmonics:
        return np.ones((len(days), 1))
    angles = 2 * np.pi * dates.year_fraction(days, calendar)[:, None] * np.arange(1, harmonics + 1)
    return np.column_stack([np.ones(len(days)), np.cos(angles), np.sin(angles)])


def cover(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of the weight that has data, on each of these days."""
    shares = parallel.each(lambda s: ~np.isnan(values[rows[s]]) @ weights, parallel.blocks(len(rows), 64))
    return np.concatenate(shares) / weights.sum()


def prepare(field: Field, selection: Selection, preprocessing: Preprocessing) -> Prepared:
    """Select the training days and learn how to prepare them. `pca` is a step of its own."""
    training = reference = select_days(field, selection, selection.period, "selection.period")
    if preprocessing.reference:
        every_day = selection.model_copy(update={"every": 1})
        reference = select_days(field, every_day, preprocessing.reference, "preprocessing.reference")
    source, points = select_points(field.grid, selection.region, selection.coarsen)
    chosen, reference_dates = field.dates[training], field.dates[reference]
    field = extract(field, training | reference, source, points, selection.coarsen)
    training, reference = np.isin(field.dates, chosen), np.isin(field.dates, reference_dates)

    area = field.grid.area if preprocessing.area_weight else np.ones(field.grid.size)
    notes = []
    climatology, centre = _normals(field, training, reference, preprocessing)
    if np.isnan(centre).any():
        whole = _mostly_whole(field, training | reference, area)
        if short := np.count_nonzero(training & ~whole):
            notes.append(f"{short} days have under {LEAST_COVER:.0%} of the area, and are left out.")
        training, reference = training & whole, reference & whole
        climatology, centre = _normals(field, training, reference, preprocessing)
    masked = np.isnan(centre)
    if masked.any():
        notes.append(f"{masked.sum()} of {masked.size} points lack data on some or all days, and are masked.")
    weights = np.where(masked, 0, area) / area[~masked].sum()
    normals = np.where(masked, 0, climatology), np.where(masked, 0, centre)
    preparation = Preparation(field.quantity, source, selection.coarsen, weights, *normals)
    rows = np.flatnonzero(training)
    return Prepared(preparation, field, rows, preparation.samples(field, rows), notes=tuple(notes))


def _normals(
    field: Field, training: np.ndarray, reference: np.ndarray, preprocessing: Preprocessing
) -> tuple[np.ndarray, np.ndarray]:
    """The climatology and the centre, from one pass. A point that is ever missing has a NaN centre."""
    if not training.any() or not reference.any():
        raise InputError("too_little_data", "No selected day covers enough of the area. Narrow the region.")
    terms = harmonic_terms(
        field.dates, field.calendar, HARMONICS if preprocessing.anomaly == "seasonal" else 0
    )
    weights = np.zeros((len(terms), terms.shape[1] + 1))
    if preprocessing.anomaly != "none":
        # A few months cannot fix every harmonic; the cut-off drops the combinations that they leave free.
        means = terms[reference, 1:].mean(axis=0)
        harmonics = np.linalg.pinv(terms[reference, 1:] - means, rtol=0.01).T
        weights[reference, :-1] = np.column_stack([1 / reference.sum() - harmonics @ means, harmonics])
    weights[training, -1] = 1 / training.sum()
    sums = weighted_sums(frozen(field.values), np.arange(len(terms)), weights)
    return sums[:-1], sums[-1] - terms[training].mean(axis=0) @ sums[:-1]


def _mostly_whole(field: Field, days: np.ndarray, area: np.ndarray) -> np.ndarray:
    """The days that have nearly all of the points that most days have."""
    rows = np.flatnonzero(days)

    def present(rows: np.ndarray) -> np.ndarray:
        blocks = (field.values[rows[block]] for block in parallel.blocks(len(rows), 64))
        return sum(((~np.isnan(block)).sum(axis=0) for block in blocks), np.zeros(len(area)))

    usual = area * (present(rows) > len(rows) / 2)
    kept = rows[cover(field.values, rows, usual) >= LEAST_COVER] if usual.any() else rows
    if usual @ (present(kept) == len(kept)) <= usual.sum() / 2:
        raise InputError(
            "too_little_data",
            "Under half of the area has data on every selected day. Narrow the region or the period.",
        )
    return np.isin(np.arange(len(days)), kept)
