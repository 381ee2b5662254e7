"""Ranking with the jackknife over years, beside NumPy; and what concluding adds to a study."""

from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import numpy as np
from scipy.sparse import csr_array

import ctc_engine as ctc
from benchmarks.measure import table, timed
from benchmarks.record import Record
from benchmarks.shortcut import K, reduce
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.readers import read
from ctc_engine.workflows.warm import warm_up


def run(*records: Record) -> None:
    warm_up()
    header = ["Record", "NumPy's jackknife", "`evaluate`", "Ratio", "Study, unranked", "Study", "Added"]
    title = (
        "Four classifications scored without each year: by NumPy on EV, EDR and PCR of 128 components, and "
        "by ctc on every criterion. Then `method_comparison` without stability. Seconds."
    )
    table(title, header, _rows(records))


def _rows(records: tuple[Record, ...]) -> Iterator[tuple[object, ...]]:
    for record in records:
        field = read(record.sources)
        study = partial(ctc.run_study, field, preset="method_comparison", stability=None)
        study()  # The first loads what `warm_up` does not.
        found, ranked = timed(study)
        with patch("ctc_engine.evaluation.evaluate.enough", return_value=False):
            bare = timed(study)[1]
        fitted = {name: found.classifications[name] for name in ("PCTV", "PCTO", "Ward", "k-means")}
        labels = [one.classification.catalogue.types - 1 for one in fitted.values()]
        theirs, ours = timed(_plain, field, labels)[1], timed(ctc.evaluate, fitted)[1]
        yield record, theirs, ours, f"{theirs / ours:.1f}x", bare, ranked, f"{ranked / bare - 1:.0%}"


def _plain(field: Field, catalogues: list[np.ndarray]) -> list[list[float]]:
    """One table of pairs for each of EDR and PCR, summed once by year and type."""
    scores, days = reduce(field.values)[0], np.arange(len(field.dates))
    years = np.unique(dates.season_years(field.dates), return_inverse=True)[1]
    gram, found = scores @ scores.T, []
    squares = gram.diagonal().copy()
    tables = (
        np.sqrt((squares[:, None] + squares - 2 * gram).clip(0)),
        1 - gram / np.sqrt(np.outer(squares, squares)),
    )
    for labels in catalogues:
        cells = csr_array(
            (np.ones(len(days), "f4"), (years * K + labels, days)), ((years.max() + 1) * K, len(days))
        )
        means, *sums = ((cells @ part).reshape(years.max() + 1, K, -1) for part in (scores, *tables))
        wholes = [part.sum(axis=0) for part in sums]
        for year in range(len(means)):
            kept = days[years != year]
            sizes = np.bincount(labels[kept], minlength=K)
            between = np.square(means.sum(axis=0) - means[year]).sum(axis=1) @ (1 / sizes.clip(1))
            figures, own = [between / squares[kept].sum()], sizes[labels[kept]]
            for whole, part in zip(wholes, sums, strict=True):
                rest = whole - part[year]
                inside = rest[labels[kept], kept]
                outside = (rest.sum(axis=0)[kept] - inside) / (len(kept) - own)
                figures.append(np.mean(1 - inside / (own - 1).clip(1) / outside))
            found.append(figures)
    return found
