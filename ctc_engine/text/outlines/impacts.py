"""The outline of an impact study."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from statistics import median
from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from ctc_engine.specs.impact import ImpactChange, ImpactSummary, ImpactTables, SeriesTest, TypeImpact
from ctc_engine.text import places
from ctc_engine.text.cells import NONE, Table, marked, probability
from ctc_engine.text.climate.impacts import FIGURES, estimate, number
from ctc_engine.text.outlines import Composites, Draft, Outline, Plot, filled

_MOST_TABULATED = 12
"""Series with a table of their types each."""
_MOST_ROWS = 60


class Columns(NamedTuple):
    """An impact's figures by name: each by series, or by type and then series. NaN is undefined."""

    summary: ImpactSummary
    types: Sequence[str]
    series: Sequence[str]
    figures: Mapping[str, Any]

    @classmethod
    def of(cls, summary: ImpactSummary, types: Sequence[str], tables: ImpactTables | None) -> Self:
        """Too many series have no `tables`, and so no columns."""
        if tables is None:
            return cls(summary, types, [], {})
        figures = _columns(tables.tests) | _columns(tables.change or [])
        figures |= {
            name: [column[row :: len(types)] for row in range(len(types))]
            for name, column in _columns(tables.table).items()
        }
        return cls(summary, types, [one.series for one in tables.tests], figures)

    def name(self, series: int) -> str:
        return places.series(self.series[series], self.summary.extent)


def _columns(rows: Sequence[Any]) -> dict[str, Any]:
    return {
        name: [math.nan if (value := getattr(row, name)) is None else value for row in rows]
        for name in (dict(rows[0]) if rows else ())
        if name != "series"
    }


def outline(found: Columns, findings: list[str]) -> Outline:
    summary, count = found.summary, len(found.series)
    listed = 0 < count <= (_MOST_TABULATED if summary.extent else _MOST_ROWS)

    def plot(name: str, *columns: str) -> Plot | None:
        drawn = (found.figures.get(column, ()) for column in columns or [name])
        return Plot(name, FIGURES[name]) if not count or any(map(_has_value, drawn)) else None

    by_type = [_overview(found)] if count > _MOST_TABULATED else [_types(found, one) for one in range(count)]
    sections: Draft = {
        "What each type brings": [
            plot("anomaly"),
            plot("risk_ratio"),
            plot("rain_share") if summary.quantity == "precipitation" else None,
            *by_type,
        ],
        "How much the types tell": [
            plot("skill", "explained_variance", "brier_skill"),
            _tests(found) if listed else None,
        ],
        "The change between the periods": [plot("change", "total"), _changes(found) if listed else None]
        if summary.periods
        else [],
        "The types": [Composites()],
    }
    return Outline(findings, [], filled(sections), _methods(summary))


def _has_value(column: Iterable[Any]) -> bool:
    return any(_has_value(one) if isinstance(one, Iterable) else not math.isnan(one) for one in column)


def _methods(summary: ImpactSummary) -> dict[str, str]:
    event = f"A day {summary.event.replace('degC', '°C')}."
    if "wet days" in event:
        event += " A wet day has 1 mm or more."
    elif "time of year" in event:
        event += " The percentile is that of each calendar month's anomalies."
    methods = {
        "Anomaly": "The departure from the series' annual cycle (up to three harmonics), less the mean "
        "departure of that calendar month. No trend is removed.",
        "Event": f"{event} The risk ratio is the events' share of a type's days, over their share of all "
        "days of the same months, weighted as that type's days are.",
        "Intervals": "Days are not independent, so the unit is the year, with December counted in the winter "
        "that it begins. An interval is Student's t times the standard error between whole years, in "
        "Wilson's form for events. It needs six years, and holds for one figure at a time.",
        "Tests": "For the explained variance, the weather of whole years is shuffled against the types 999 "
        "times. The p of a type's anomaly, and of a change, is from Student's t between years; a type's is "
        'never less than independent days would give. "Significant" holds the false discovery rate at 5% '
        "(Benjamini and Hochberg).",
        "Skill": "Each year's events are foretold from each type's share of events in the other years. Brier "
        "skill sets that against each calendar month's share, or against that of all months if the event is "
        "a percentile for the time of year: 0 is no better, and 1 is perfect.",
    }
    if summary.periods:
        methods["Change"] = (
            "With each type's frequency f and mean anomaly x in the first period, the parts are Σ Δf x "
            "(frequencies), Σ f Δx (within types) and Σ Δf Δx (combined). A change within the types may be "
            "thermodynamic, a change of circulation too fine for them, or a change in the observations."
        )
    return methods


def _types(found: Columns, series: int) -> Table:
    units, rain = _units(found), found.summary.quantity == "precipitation"
    head = ["Type", "Days", f"Mean{units}", f"Anomaly{units}", "p", "Events (%)", "Risk ratio"]
    rows = []
    for row, title in enumerate(found.types):
        own = {
            name: found.figures[name][row][series]
            for name in TypeImpact.model_fields
            if name in found.figures
        }
        cells = [
            number(own["mean"], digits=3),
            _estimate(own, "anomaly", signed=True),
            _p(own["anomaly_p"], own["significant"]),
            number(100 * own["event_share"]),
            marked(_estimate(own, "risk_ratio"), bool(own["risk_ratio_significant"])),
            *([_estimate(own, "rain_share", 100)] if rain else []),
        ]
        rows.append([title, own["days"], *cells])
    caption = f"{found.name(series)}. Brackets hold 95% intervals. "
    caption += "A star is significant with all the study's tests counted."
    return Table(caption[0].upper() + caption[1:], [*head, *["Rain (%)"] * rain], rows)


def _overview(found: Columns) -> Table:
    def spanned(values: Iterable[float], signed: bool = False) -> str:
        if not (known := [one for one in values if not math.isnan(one)]):
            return NONE
        return "{} [{}, {}]".format(*(number(of(known), signed=signed) for of in (median, min, max)))

    columns = (found.figures[name] for name in ("days", "anomaly", "significant", "risk_ratio"))
    rows = []
    for title, days, anomalies, significant, ratios in zip(found.types, *columns, strict=True):
        clear = list(compress(anomalies, significant))
        above, below = sum(one > 0 for one in clear), sum(one < 0 for one in clear)
        rows.append([title, max(days), spanned(anomalies, signed=True), above, below, spanned(ratios)])
    head = ["Type", "Days", f"Anomaly{_units(found)}", "Significantly above", "Significantly below"]
    caption = "Over all the series: the median [the least, the greatest], and how many are significant."
    return Table(caption, [*head, "Risk ratio"], rows)


def _tests(found: Columns) -> Table:
    rows = [
        [
            name,
            own["years"],
            number(100 * own["explained_variance"]),
            _p(own["p"]),
            _p(own["p_adjusted"]),
            number(own["threshold"], digits=3),
            own["events"],
            number(own["brier_skill"]),
        ]
        for name, own in _by_series(found, SeriesTest)
    ]
    head = ["Series", "Years", "Explained variance (%)", "p", "Adjusted p"]
    head += [f"Threshold{_units(found)}", "Events", "Brier skill"]
    return Table("Whether the types matter. 0.001 is the least p that 999 shuffles can give.", head, rows)


def _changes(found: Columns) -> Table:
    rows = [
        [
            name,
            _estimate(own, "total", signed=True),
            _p(own["total_p"], own["total_significant"]),
            *(_estimate(own, part, signed=True) for part in ("frequency", "within")),
            number(own["combined"], signed=True),
        ]
        for name, own in _by_series(found, ImpactChange)
    ]
    caption = f"The change{_units(found)} and its parts. A star is significant with all the series counted."
    return Table(caption, ["Series", "Total", "p", "Frequencies", "Within types", "Combined"], rows)


def _by_series(found: Columns, table: type[BaseModel]) -> Iterator[tuple[str, dict[str, Any]]]:
    names = table.model_fields.keys() & found.figures.keys()
    for series in range(len(found.series)):
        yield found.name(series), {name: found.figures[name][series] for name in names}


def _estimate(own: Mapping[str, float], name: str, scale: float = 1, signed: bool = False) -> str:
    value, low, high = (scale * own[name + end] for end in ("", "_low", "_high"))
    return estimate(value, low, high, signed=signed)


def _p(p: float, significant: bool = False) -> str:
    return marked(probability(p), bool(significant))


def _units(found: Columns) -> str:
    return f" ({found.summary.units.replace('degC', '°C')})" if found.summary.units else ""
