"""Published patterns as a classification of a field, once they are known to be comparable with its days."""

from dataclasses import replace

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import described, typable
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.methods.predefined import patterns
from ctc_engine.methods.protocol import Fit
from ctc_engine.numerics.low_rank import spread_days
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.coverage import LEAST_COVER
from ctc_engine.preprocessing.learning import Preparations, anomaly_of
from ctc_engine.preprocessing.preparation import Normals, Prepared
from ctc_engine.preprocessing.selection import coarsened, select_days, select_points
from ctc_engine.readers import Source, quantities
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.patterns import NamedMaps, read_patterns
from ctc_engine.readers.refusals import blaming
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import NO_REGIME, ClassificationSpec, Selection
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.methods import Patterns
from ctc_engine.text.display import counted

_SAMPLE = 32
_USUAL_SIZE = 1 / 8, 4
"""Of patterns beside a day's anomaly. Regimes are about 0.6, and a slip of units is a factor of ten."""
_WHOLE = 10
"""How many times further from zero than from each other maps lie, before they can be no anomalies."""


@reproducible
def adopt_patterns(
    field: Field, spec: ClassificationSpec, source: Source, limits: Limits | None = None
) -> Classification:
    """The file's maps are the types. The field supplies only the climatology and the statistics."""
    method, limits = spec.method, limits or Limits()
    assert isinstance(method, Patterns)
    with fetched([source], limits) as (file,):

        def read(selection: Selection) -> tuple[Grid, NamedMaps]:
            points, _ = select_points(field.grid, selection.region, selection.coarsen)
            grid = coarsened(points, selection.coarsen)
            return grid, read_patterns(
                file,
                grid,
                field.quantity,
                variable=method.variable,
                stored_units=method.units,
                anomalies=spec.preprocessing.anomaly != "none",
                limits=limits,
            )

        grid, given = read(spec.selection)
        narrowed = _narrowed(spec.selection, grid, given)
        if narrowed != spec.selection:
            grid, given = read(narrowed)
    if given.names[-1] == NO_REGIME:  # In our own composites, it is the days that fit no pattern.
        given = replace(given, names=given.names[:-1], values=given.values[:-1])
    spec = _with_climate(field, spec.model_copy(update={"selection": narrowed}))
    prepared = typable(Preparations().of(field, spec), method)
    with blaming(source.name):
        maps, notes = _comparable(given, method, prepared)
        rule = patterns.rule_of(method, maps, prepared)
    prepared = replace(prepared, notes=(*prepared.notes, *notes))
    return described(prepared, spec, Fit(rule, names=given.names, numbered=True))


def _narrowed(selection: Selection, grid: Grid, given: NamedMaps) -> Selection:
    """Where no region is asked for, it is that of the patterns."""
    held = ~np.isnan(given.values).all(axis=0).reshape(grid.shape)
    rows, columns = held.any(axis=1), held.any(axis=0)
    if selection.region or not held.any() or (rows.all() and columns.all()):
        return selection
    box, _, _ = Grid.arrange(grid.lat[rows], grid.lon[columns])
    return selection.model_copy(update={"region": box.extent})


def _with_climate(field: Field, spec: ClassificationSpec) -> ClassificationSpec:
    """Anomalies from a few days' own mean are none from the climate: a block that lasts would vanish."""
    preprocessing = spec.preprocessing
    if preprocessing.anomaly == "none" or _fixes_climate(field, spec):
        return spec
    whole = spec.model_copy(
        update={"preprocessing": preprocessing.model_copy(update={"reference": Period()})}
    )
    if not preprocessing.reference and _fixes_climate(field, whole):
        return whole
    called = "`preprocessing.reference`" if preprocessing.reference else "The dataset"
    held = field.dates[dates.within(field.dates, preprocessing.reference)]
    raise InputError(
        "short_reference",
        f"{called} has {counted(len(held), 'day')}, so its weather would be taken for the climate from which "
        "the patterns depart. Give two years or more, and choose the days with `selection.period`. If the "
        "days are anomalies already, or the patterns whole fields, set `preprocessing.anomaly` to `none`.",
    )


def _fixes_climate(field: Field, spec: ClassificationSpec) -> bool:
    period = spec.preprocessing.reference or spec.selection.period
    typed = select_days(field, spec.selection, spec.selection.period, "selection.period")
    held = field.dates[dates.within(field.dates, period)]
    if anomaly_of(field, spec.preprocessing, period) == "seasonal":
        return annual_cycle.has_months_twice(held, typed)
    if spec.preprocessing.anomaly == "auto" and annual_cycle.is_thermal(field.quantity):
        return False
    return sum(map(spec.selection.takes_month, dates.months(held).tolist())) >= annual_cycle.TWO_SEASONS


def _comparable(given: NamedMaps, method: Patterns, prepared: Prepared) -> tuple[np.ndarray, list[str]]:
    """The maps in the terms of the days' anomalies, and notes on them."""
    main = prepared.preparation.main
    used = ~np.isnan(given.values[:, main.weights > 0]).all(axis=1)
    held = ~np.isnan(given.values[used]).any(axis=0) & (main.weights > 0)
    if (share := main.weights @ held * (used.sum() > 1)) < LEAST_COVER:
        raise InputError(
            "region_outside_grid",
            f"The patterns ({given.extent}) have values on {share:.0%} of the selection "
            f"({main.grid.extent}), and need {LEAST_COVER:.0%}. Narrow `selection.region`.",
        )
    if patterns.by_distance(method, prepared) and not given.is_converted:
        raise InputError(
            "unknown_units",
            "The patterns have no units, and a distance needs them. Set `method.units`, or if they are "
            "standardised, set `method.by` to `correlation`.",
        )
    maps = np.where(used[:, None], given.values + given.zero * (main.anomaly == "none"), np.nan)
    weights = main.weights[held] / share
    _require_distinct(maps[:, held])
    _require_level(given, main)
    _require_same_kind(maps[used][:, held], given, main, held, weights)
    if patterns.by_distance(method, prepared) and not method.units:
        _require_usual_size(maps[used][:, held], prepared, held, weights)
    notes = [f"The days are compared with the patterns over {main.grid.extent}."]
    notes += [f"The patterns cover {given.extent}."] * (given.extent != main.grid.extent)
    notes += [f"They lack {1 - share:.1%} of the selection, which counts for no type."] * bool(
        share < 1 - 1e-9
    )
    notes += [f"{given.names[n]} has no map, so no day takes it." for n in np.flatnonzero(~used)]
    return maps, notes


def _require_distinct(maps: np.ndarray) -> None:
    first: dict[bytes, int] = {}
    for number, one in enumerate(maps, 1):
        if not np.isnan(one).any() and (twin := first.setdefault(one.tobytes(), number)) != number:
            raise InputError(
                "unusable_patterns",
                f"Patterns {twin} and {number} are the same over the selection. Widen it, or leave one out.",
            )


def _climate(main: Normals) -> np.ndarray:
    return np.nanmean(main.monthly, axis=0)


def _require_level(given: NamedMaps, main: Normals) -> None:
    """Heights often come without their level, which their values then tell."""
    if given.level and not main.quantity.level and main.quantity.name == quantities.HEIGHT.name:
        theirs = main.quantity.model_copy(update={"level": given.level})
        low, high = quantities.Conversion(theirs, quantities.HEIGHT, theirs.units).plausible
        if not low <= (height := _climate(main) @ main.weights) <= high:
            raise InputError(
                "wrong_quantity",
                f"The patterns are at {given.level:g} hPa, and days that lie at {height:.0f} m are not. "
                "Give the same level.",
            )


def _require_same_kind(
    maps: np.ndarray, given: NamedMaps, main: Normals, held: np.ndarray, weights: np.ndarray
) -> None:
    """Anomalies lie about zero, and whole fields about the climate. Mixed, one type takes every day."""

    def size(values: np.ndarray) -> float:
        return float(np.sqrt(np.mean(np.square(values) @ weights)))

    raw, climate = main.anomaly == "none", _climate(main)[held]
    mean = maps.mean(axis=0) - given.zero * raw
    spread = size(maps - maps.mean(axis=0))
    # The days may be anomalies themselves, and then have no climate to tell the two apart by.
    has_climate = size(climate - given.zero) > spread or not given.is_converted
    whole = size(mean) > _WHOLE * spread
    if given.is_converted and has_climate:
        whole |= size(mean + given.zero - climate) < size(mean)
    if whole and not raw:
        raise InputError(
            "not_anomalies",
            f"The patterns average {mean @ weights:.6g}, so they are whole fields and no anomalies. Subtract "
            "their climatology, or set `preprocessing.anomaly` to `none` to compare whole fields.",
        )
    if raw and not whole and has_climate and main.quantity.name in quantities.KINDS:
        raise InputError(
            "not_anomalies",
            "The patterns are anomalies, but with a `preprocessing.anomaly` of `none` the days are whole "
            "fields. Leave that out.",
        )


def _require_usual_size(maps: np.ndarray, prepared: Prepared, held: np.ndarray, weights: np.ndarray) -> None:
    """Patterns that are too large or too small for their label would still sort the days, and wrongly."""
    main, field = prepared.preparation.main, prepared.fields[0]
    if main.anomaly == "none":
        return
    # Days from all over the record, as the selected ones may be few and calm.
    some = main.usable(
        field, np.append(field.dates[spread_days(len(field.dates), _SAMPLE)], prepared.dates[0])
    )
    days = Prepared.of(prepared.preparation, prepared.fields, some).maps
    squares = days.squared_distances(-(main.centring.centre * main.scale)[None]).mean()
    ratio = np.sqrt(np.mean(np.square(maps) @ weights) / squares)
    if not _USUAL_SIZE[0] <= ratio <= _USUAL_SIZE[1]:
        raise InputError(
            "implausible_values",
            f"The patterns are {ratio:.2g} times the size of a day's anomaly, so their units may be wrong. "
            "Give the true ones in `method.units`, or set `method.by` to `correlation`.",
        )
