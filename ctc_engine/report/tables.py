"""The reports' tables, with their numbers formatted. A table without rows is left out."""

from collections.abc import Iterable, Sequence

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.plots.elements.ticks import type_names
from ctc_engine.plots.evaluations.comparison import agreement_shares
from ctc_engine.report.gains import hybrids
from ctc_engine.specs.evaluation import (
    SPELL_CLASSES,
    ChoiceOfK,
    Evaluation,
    Metrics,
    Persistence,
    Place,
    Result,
)
from ctc_engine.text.cells import NONE, Table, formatted, percent
from ctc_engine.text.criteria import METRICS, failed_refits, rank_tables
from ctc_engine.text.places import point


def types(classification: Classification, label: str = "") -> Table:
    maps, units = classification.composites(), classification.summary.units
    grid, rows = classification.model.preparation.main.grid, []
    for info, mean in zip(classification.types, maps["mean"].values, strict=True):
        extremes = [
            _point(mean, grid, find(mean)) if info.days else NONE for find in (np.nanargmin, np.nanargmax)
        ]
        rows.append([info.title, info.character or NONE, *extremes, info.days, percent(info.frequency)])
    head = ["Type", "Character", f"Lowest ({units})", f"Highest ({units})", "Days", "Frequency (%)"]
    return Table(f"The types{label and ' of '}{label}, and the extremes of their mean maps.", head, rows, 4)


def metrics(results: list[Result]) -> Table:
    rows = [[result.label, result.k, *_metric_cells(result.metrics)] for result in results]
    caption = f"Internal metrics on all days. WSD is in {_units(results)}."
    return Table(caption, ["Classification", "Types", "Days", *METRICS.values()], rows)


def seasons(results: list[Result]) -> Table:
    rows = [
        [result.label, season, *_metric_cells(found)]
        for result in results
        for season, found in result.seasons.items()
        if len(result.seasons) > 1
    ]
    caption = f"Internal metrics by season. WSD is in {_units(results)}."
    return Table(caption, ["Classification", "Season", "Days", *METRICS.values()], rows, 2)


def runs(results: list[Result]) -> Table:
    rows = [
        [result.label, len(result.runs.ev.values)]
        + [f"{spread.mean:.4f} ± {spread.sd:.4f}" if spread else NONE for _, spread in result.runs]
        for result in results
        if result.runs
    ]
    head = ["Classification", "Runs", "EV", "EDR", "PCR"]
    return Table("Mean and standard deviation over the runs, each as it ended.", head, rows)


def gains(results: list[Result], classifications: dict[str, Classification]) -> Table:
    rows = []
    for hybrid, plain in hybrids(results, classifications):
        row = [hybrid.label, plain.label + (", mean of runs" if plain.runs else "")]
        for name in "edr", "pcr":
            value, spread = getattr(hybrid.metrics, name), getattr(plain.runs, name, None)
            before = spread.mean if spread else getattr(plain.metrics, name)
            gain = None if None in (value, before) else value - before
            row += [formatted(value, ".4f"), formatted(gain, "+.4f")]
        rows.append(row)
    head = ["Hybrid", "Against", "EDR", "EDR gain", "PCR", "PCR gain"]
    return Table("What each hybrid gains on its plain method.", head, rows, 2)


def persistence(found: list[tuple[str, Persistence]], counted: str) -> Table:
    labelled = [(label, getattr(one, f"by_{counted}")) for label, one in found]
    rows = [[label, *map(percent, one.shares.values()), f"{one.mean:.2f}"] for label, one in labelled]
    head = ["Classification", *(f"{length} d (%)" for length in SPELL_CLASSES), "Mean (d)"]
    caption = f"The share of {counted} by length of spell. A spell ends at any gap in the dates."
    return Table(caption, head, rows)


def transitions(classification: Classification, found: Persistence) -> Table:
    caption = "Tomorrow's type (columns) for each of today's (rows), in per cent."
    names = type_names(classification)
    return _shares(caption, names, names, found.transitions)


def separability(results: list[Result]) -> Table:
    rows = []
    for result in results:
        for surface in result.separability:
            first, count = surface.series[0], len(surface.series)
            tests = [first.kruskal_h, first.kruskal_p] if count == 1 else [None, None]
            rows.append(
                [
                    result.label,
                    surface.quantity.replace("_", " ") + (f", mean of {count} series" if count > 1 else ""),
                    percent(surface.explained_variance),
                    formatted(tests[0], ".0f"),
                    "< 0.001" if tests[1] is not None and tests[1] < 0.001 else formatted(tests[1], ".3f"),
                ]
            )
    head = ["Classification", "Quantity", "Explained variance (%)", "Kruskal-Wallis H", "p"]
    if any(series.anomalies for result in results for one in result.separability for series in one.series):
        method = "as anomalies from its annual cycle. p comes from shuffling whole years, and needs six"
    else:
        method = (
            "with its annual cycle left in. p takes days as independent, and is too small: evaluate again"
        )
    return Table(f"How well the types separate the surface weather, {method}.", head, rows, 2)


def stability(results: list[Result]) -> Table:
    """A refit that no classification could make has no column."""
    refitted = [
        (one.label, {along: refit for along, refit in one.stability if refit})
        for one in results
        if one.stability
    ]
    columns = {
        heading: [getattr(refits.get(along), name, None) for _, refits in refitted]
        for heading, along, name in [
            ("Coarser grid (%)", "coarsen", "macro_recall"),
            ("Fewer days (%)", "every", "macro_recall"),
            (
                "Only the seed changed (%)",
                next((along for _, refits in refitted for along in refits), ""),
                "reseeded",
            ),
        ]
    }
    columns = {
        heading: shares for heading, shares in columns.items() if any(one is not None for one in shares)
    }
    rows = [
        [label, *(percent(shares[row]) for shares in columns.values())]
        for row, (label, _) in enumerate(refitted)
    ]
    return Table(
        " ".join(["Macro recall after a refit.", *failed_refits(results)]), ["Classification", *columns], rows
    )


def agreement(
    evaluation: Evaluation, classifications: dict[str, Classification], pair: Sequence[str]
) -> Table:
    labels, (first, second) = evaluation.labels, pair
    try:
        shares = agreement_shares(evaluation, first, second)
    except InputError:
        return Table("", [], [])
    caption = f"The days of each type of {labels[first]} (rows) by type of {labels[second]}, in per cent."
    rows, columns = type_names(classifications[first]), type_names(classifications[second])
    return _shares(caption, rows, columns, shares.tolist())


def indices(evaluation: Evaluation, pair: Sequence[str]) -> Table:
    found = evaluation.comparison(*pair)
    assert found
    row = [found.days, *(formatted(value, ".3f") for value in (found.rand, found.adjusted_rand, found.nmi))]
    return Table("The pair's overall agreement.", ["Common days", "Rand", "Adjusted Rand", "NMI"], [row], 0)


def choice_of_k(choice: ChoiceOfK) -> Table:
    names = "ev", "silhouette", "pseudo_f", "classifiability", "red_noise_90", "gap", "gap_sd", "dip"
    rows = [[size.k, *_figures(size, names, ".3f")] for size in choice.sizes]
    verdict = f"k = {choice.recommended} is recommended. " if choice.recommended else ""
    caption = f"{choice.label}. {verdict}{choice.reason} {choice.peaks}"
    head = [
        "k",
        "EV",
        "Silhouette",
        "Pseudo-F",
        "Classifiability",
        "Red noise, 90%",
        "Gap",
        "Its s.d.",
        "Dip",
    ]
    return Table(caption, head, rows, 0)


def rankings(evaluation: Evaluation) -> list[Table]:
    return [
        Table(
            caption, ["Classification", *head], [[one.label, *(n or NONE for n in own)] for one, own in rows]
        )
        for caption, head, rows in rank_tables(evaluation)
    ]


def differences(evaluation: Evaluation) -> Table:
    names = [name for name in ("ev", "edr", "pcr", "wsd") if name in evaluation.rankings]
    places = {(name, place.classification): place for name in names for place in evaluation.rankings[name]}

    def behind(place: Place | None) -> str:
        if not place or place.behind is None:
            return NONE
        return "best" if place.margin is None else f"{place.behind:.4f} ± {place.margin:.4f}"

    cells = [
        (one, [behind(places.get((name, one.classification))) for name in names])
        for one in evaluation.results
    ]
    rows = [
        [one.label, one.k, *row]
        for one, row in sorted(cells, key=lambda pair: pair[0].k)
        if set(row) - {NONE}
    ]
    caption = (
        "How far each lies behind the best with as many types, with the 95% interval of that difference."
    )
    return Table(caption, ["Classification", "Types", *(METRICS[name] for name in names)], rows)


def _shares(caption: str, rows: list[str], columns: list[str], shares: list[list[float | None]]) -> Table:
    cells = [[name, *map(percent, row)] for name, row in zip(rows, shares, strict=True)]
    return Table(caption, ["", *columns], cells)


def _metric_cells(found: Metrics) -> list[object]:
    return [found.days, *_figures(found, METRICS, ".4f")]


def _figures(found: object, names: Iterable[str], usual: str) -> list[str]:
    forms = {"pseudo_f": ".1f", "wsd": ".2f", "gap_sd": ".4f", "dip": ".2f"}
    return [formatted(getattr(found, name), forms.get(name, usual)) for name in names]


def _units(results: list[Result]) -> str:
    return " or ".join(dict.fromkeys(result.units for result in results))


def _point(values: np.ndarray, grid: Grid, index: np.intp) -> str:
    row, column = np.unravel_index(index, grid.shape)
    return f"{values[row, column]:.1f} at {point(grid.lat[row], grid.lon[column])}"
