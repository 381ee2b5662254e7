"""Whether types are becoming more frequent or more persistent. It loads no numba, as the API runs it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ctc_engine.climate.slopes import Slope, sen
from ctc_engine.data import dates
from ctc_engine.data.seasons import QUARTERS, Cover, Coverage, Season
from ctc_engine.errors import InputError
from ctc_engine.evaluation.transitions import transitions
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import crosstab, plain, ratio, row_shares
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.trends import YEAR, SeasonOfYear, Trend, Trends
from ctc_engine.text.climate.trends import findings

_DECADE = 10


class Record(NamedTuple):
    """The days that have a type, in order."""

    dates: np.ndarray
    calendar: str
    types: np.ndarray
    trained: np.ndarray
    """Whether each is a training day."""


class _Series(NamedTuple):
    """One season's figures, as years by types."""

    cover: Cover
    frequency: np.ndarray
    mean_spell: np.ndarray


def trends(
    record: Record, spec: ClassificationSpec, names: Sequence[str], period: Period | None = None
) -> Trends:
    notes = list(_notes(spec))
    if not (spec.method.has_rule or record.trained.all()):
        own = record.trained
        record = Record(record.dates[own], record.calendar, record.types[own], own[own])
        notes.append(
            f"Only the training days count. {spec.method.name} types later days by another rule, "
            "whose step in the frequencies would pass for a trend."
        )
    coverage = Coverage(record.dates, record.calendar, spec.selection, record.trained, period)
    used, k = coverage.used, len(names)
    days, types = record.dates[used], record.types[used]
    if not len(days):
        raise _no_days(record, period)
    seasons = {name: season for name, season in QUARTERS.items() if coverage.months(season)}
    if len(seasons) > 1:
        seasons[YEAR] = coverage.year
    known = np.r_[np.diff(coverage.numbers[used]) == 1, False]
    series = {
        name: _series(days, types, known, season, coverage.of(season), k) for name, season in seasons.items()
    }
    spells = {name: one.mean_spell for name, one in series.items() if known.any()}
    found = Trends(
        notes=notes,
        start=dates.iso(days[0]),
        end=dates.iso(days[-1]),
        days=len(days),
        added_days=np.count_nonzero(~record.trained[used]),
        names=list(names),
        months={name: coverage.months(season) for name, season in seasons.items()},
        frequency=_trends(series, {name: one.frequency for name, one in series.items()}, names, 100),
        persistence=_trends(series, spells, names, 1),
        seasons=[row for name, one in series.items() for row in _listed(name, one)],
        transitions=transitions(days, record.calendar, types, k),
    )
    return found.model_copy(update={"findings": findings(found)})


def _no_days(record: Record, period: Period | None) -> InputError:
    if not dates.within(record.dates, period).any():
        return InputError(
            "empty_selection", f"The period holds none of the days, {dates.span(record.dates)}."
        )
    return InputError(
        "no_seasons",
        "The days are too scattered to fill half of any month, so they give no season's frequencies. "
        "Classify whole seasons, or give a period that holds some.",
    )


def _series(
    days: np.ndarray, types: np.ndarray, known: np.ndarray, season: Season, cover: Cover, k: int
) -> _Series:
    """`known` marks the days whose next day has a type."""
    inside, years = np.isin(dates.months(days), season.months), season.years(days)

    def tally(counted: np.ndarray) -> np.ndarray:
        return crosstab(np.searchsorted(cover.years, years[counted]), types[counted] - 1, len(cover.years), k)

    # A gap ends no spell here. If it did, a record that grows more complete would grow more persistent.
    ended = known & (types != np.roll(types, -1))
    return _Series(cover, row_shares(tally(inside)), ratio(tally(inside & known), tally(inside & ended)))


def _trends(
    series: dict[str, _Series], tables: dict[str, np.ndarray], names: Sequence[str], scale: float
) -> list[Trend]:
    rows, slopes = [], list[Slope]()
    for season, table in tables.items():
        cover = series[season].cover
        for number, (name, values) in enumerate(zip(names, table.T, strict=True), 1):
            kept = cover.complete & ~np.isnan(values)
            slopes.append(sen(cover.years[kept], values[kept]))
            mean = values[kept].mean() if kept.any() else None
            rows.append({"season": season, "type": number, "name": name, "seasons": kept.sum(), "mean": mean})
    figures = np.reshape(slopes, (-1, 5)) * [*[scale * _DECADE] * 3, 1, 1]
    p, columns = figures[:, 3], ("slope", "slope_low", "slope_high", "p", "tau", "p_adjusted")
    each = zip(rows, plain(np.c_[figures, resampling.adjusted(p)]), resampling.discoveries(p), strict=True)
    return [
        Trend.model_validate(row | dict(zip(columns, own, strict=True)) | {"significant": bool(significant)})
        for row, own, significant in each
    ]


def _listed(name: str, series: _Series) -> Iterator[SeasonOfYear]:
    columns = *(column.tolist() for column in series.cover), series.frequency.tolist()
    for year, days, expected, complete, frequency, spells in zip(
        *columns, plain(series.mean_spell), strict=True
    ):
        yield SeasonOfYear(
            season=name,
            year=year,
            days=days,
            expected_days=expected,
            complete=complete,
            frequency=frequency,
            mean_spell=spells,
        )


def _notes(spec: ClassificationSpec) -> Iterator[str]:
    if spec.preprocessing.detrend != "none":
        yield "The maps were detrended before they were typed, so these are the trends that remain."
    if (every := spec.selection.every) > 1:
        yield f"One day in {every} is counted, as in training, so spells and transitions cannot be seen."
