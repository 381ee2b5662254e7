"""The report of an impact study."""

from functools import partial
from typing import Any

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.climate.impacts.findings import findings
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.numerics.contingency import plain
from ctc_engine.plots.climate.impacts import impact_figure
from ctc_engine.plots.elements.sheet import units_of
from ctc_engine.report import _page, _picture
from ctc_engine.report.climate.cells import marked, probability
from ctc_engine.report.tables import Table
from ctc_engine.text.climate.impacts import FIGURES, estimate, number

_MOST_TABULATED = 12
"""Series with a table of their types each."""
_MOST_ROWS = 60


def impact_report(
    found: ImpactFigures, classification: Classification, *, title: str, settings: dict[str, Any]
) -> str:
    series = found.summary.series
    few, listed = series <= _MOST_TABULATED, series <= (_MOST_TABULATED if found.grid else _MOST_ROWS)
    return _page(
        "impact.html",
        title,
        settings,
        classification=classification,
        summary=found.summary,
        findings=findings(found),
        figure=lambda name: _picture(impact_figure, FIGURES, name, found, classification),
        by_type=list(map(partial(_types, found, classification), range(series)))
        if few
        else [_overview(found, classification)],
        tests=[_tests(found)] if listed else [],
        changes=[_changes(found)] if listed and found.summary.periods else [],
    )


def _types(found: ImpactFigures, classification: Classification, series: int) -> Table:
    units, rain = _units(found), "rain_share" in found.arrays
    head = [
        "Type",
        "Days",
        f"Mean{units}",
        f"Anomaly{units}",
        "p",
        "Events (%)",
        "Risk ratio",
        *["Rain (%)"] * rain,
    ]
    rows = []
    for row, info in enumerate(classification.types):
        at = row, series
        cells = [
            number(found["mean"][at], digits=3),
            _estimate(found, "anomaly", at, signed=True),
            _p(found["anomaly_p"][at], found["significant"][at]),
            number(100 * found["event_share"][at]),
            marked(_estimate(found, "risk_ratio", at), bool(found["risk_ratio_significant"][at])),
            *([_estimate(found, "rain_share", at, 100)] if rain else []),
        ]
        rows.append([info.title, found["days"][at], *cells])
    name = found.names[series]
    caption = (
        f"{name}. Brackets hold 95% intervals. A star is significant with all the study's tests counted."
    )
    return Table(caption[0].upper() + caption[1:], head, rows)


def _overview(found: ImpactFigures, classification: Classification) -> Table:
    def spanned(values: np.ndarray, signed: bool = False) -> str:
        known = values[~np.isnan(values)]
        low, middle, high = (
            number(one, signed=signed) for one in np.quantile(known if len(known) else np.nan, [0, 0.5, 1])
        )
        return f"{middle} [{low}, {high}]" if len(known) else middle

    rows = [
        [
            info.title,
            found["days"][row].max(),
            spanned(anomaly, signed=True),
            *(np.count_nonzero(found["significant"][row] & side) for side in (anomaly > 0, anomaly < 0)),
            spanned(found["risk_ratio"][row]),
        ]
        for row, (info, anomaly) in enumerate(zip(classification.types, found["anomaly"], strict=True))
    ]
    head = [
        "Type",
        "Days",
        f"Anomaly{_units(found)}",
        "Significantly above",
        "Significantly below",
        "Risk ratio",
    ]
    caption = "Over all the series: the median [the least, the greatest], and how many are significant."
    return Table(caption, head, rows)


def _tests(found: ImpactFigures) -> Table:
    rows = [
        [
            name,
            found["years"][series],
            number(100 * found["explained_variance"][series]),
            _p(found["p"][series]),
            _p(found["p_adjusted"][series]),
            number(found["threshold"][series], digits=3),
            found["events"][series],
            number(found["brier_skill"][series]),
        ]
        for series, name in enumerate(found.names)
    ]
    head = [
        "Series",
        "Years",
        "Explained variance (%)",
        "p",
        "Adjusted p",
        f"Threshold{_units(found)}",
        "Events",
        "Brier skill",
    ]
    return Table("Whether the types matter. 0.001 is the least p that 999 shuffles can give.", head, rows)


def _changes(found: ImpactFigures) -> Table:
    rows = [
        [
            name,
            _estimate(found, "total", series, signed=True),
            _p(found["total_p"][series], found["total_significant"][series]),
            *(_estimate(found, part, series, signed=True) for part in ("frequency", "within")),
            number(found["combined"][series], signed=True),
        ]
        for series, name in enumerate(found.names)
    ]
    caption = f"The change{_units(found)} and its parts. A star is significant with all the series counted."
    return Table(caption, ["Series", "Total", "p", "Frequencies", "Within types", "Combined"], rows)


def _estimate(found: ImpactFigures, name: str, at: Any, scale: float = 1, signed: bool = False) -> str:
    value, low, high = (scale * one for one in found.with_interval(name, at))
    return estimate(value, low, high, signed=signed)


def _p(p: float, significant: bool = False) -> str:
    return marked(probability(plain(p)), bool(significant))


def _units(found: ImpactFigures) -> str:
    return f" ({units_of(found.summary.units)})" if found.summary.units else ""
