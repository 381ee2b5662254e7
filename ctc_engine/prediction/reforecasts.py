"""Past runs of a forecast model, cut down to all that its drift needs: each run's mean over its members."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ctc_engine.data.field import Field
from ctc_engine.datasets import open_field
from ctc_engine.numerics.contingency import mean_of_known
from ctc_engine.prediction.conform import place
from ctc_engine.prediction.drift import served
from ctc_engine.preprocessing.preparation import Preparation
from ctc_engine.readers import Run
from ctc_engine.readers.regrid.windows import regrid
from ctc_engine.specs.reforecasts import ReforecastSummary

_INDEX, _MAPS = "runs.json", "runs.npy"


class _Index(BaseModel):
    """Each variable has a folder: all the runs' maps in one array, and the first run as a saved field."""

    format: int = 1
    variables: int
    dates: dict[str, list[list[int]]]
    """By start, then by variable."""


def keep(preparation: Preparation, runs: Sequence[Run], folder: Path) -> ReforecastSummary:
    """The maps are kept whole, and not as departures, so that they can serve a refit too."""
    times_of_year = served(runs)
    means = {run.start: _means(preparation, run) for run in sorted(runs, key=lambda run: run.start)}
    for number, fields in enumerate(zip(*means.values(), strict=True)):
        own = folder / f"variable{number}"
        own.mkdir()
        fields[0].save(own)
        np.save(own / _MAPS, np.concatenate([field.values for field in fields]))
    days = {start: [field.dates.tolist() for field in fields] for start, fields in means.items()}
    (folder / _INDEX).write_text(_Index(variables=len(preparation.variables), dates=days).model_dump_json())
    return ReforecastSummary(
        runs=len(means),
        first_start=min(means),
        last_start=max(means),
        days=max(len(own[0]) for own in days.values()),
        serves=times_of_year,
        notes=list(dict.fromkeys(note for run in runs for note in run.notes)),
    )


def load(folders: Sequence[Path]) -> list[Run]:
    """Of runs with one start, that of the last folder. Their maps stay on the disk until they are used."""
    return list({run.start: run for folder in folders for run in _kept(folder)}.values())


def _means(preparation: Preparation, run: Run) -> list[Field]:
    place(preparation, next(iter(run.members.values())))  # Refuse now what no run could be corrected with.
    members = zip(*(member.variables for member in run.members.values()), strict=True)
    return [
        _mean([regrid(field, normals.source) for field in fields])
        for normals, fields in zip(preparation.variables, members, strict=True)
    ]


def _mean(members: list[Field]) -> Field:
    days = np.unique(np.concatenate([member.dates for member in members]))
    maps = np.full((len(members), len(days), members[0].values.shape[1]), np.nan, np.float32)
    for own, member in zip(maps, members, strict=True):
        own[np.searchsorted(days, member.dates)] = member.values
    first = members[0]
    return Field(
        mean_of_known(maps).astype(np.float32),
        days,
        first.calendar,
        first.grid,
        first.quantity,
        first.variable,
    )


def _kept(folder: Path) -> Iterator[Run]:
    index = _Index.model_validate_json((folder / _INDEX).read_bytes())
    variables = [
        _fields(folder / f"variable{number}", [own[number] for own in index.dates.values()])
        for number in range(index.variables)
    ]
    for start, *fields in zip(index.dates, *variables, strict=True):
        yield Run(start, {0: reduce(Field.joined, fields)})


def _fields(folder: Path, dates: list[list[int]]) -> list[Field]:
    first, maps = open_field(folder), np.load(folder / _MAPS, mmap_mode="r")
    pieces = np.split(maps, np.cumsum([len(own) for own in dates[:-1]], dtype=int))
    return [
        replace(first, values=values, dates=np.array(own, np.int32))
        for values, own in zip(pieces, dates, strict=True)
    ]
