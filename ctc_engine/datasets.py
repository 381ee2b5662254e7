"""A dataset is a field of maps or a table of series. Its files decide which."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ctc_engine.data.field import Field
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.readers import Source, read
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.formats.archives import unpacked
from ctc_engine.readers.scan import sorting
from ctc_engine.readers.tables import read_table
from ctc_engine.specs.dataset import DatasetSpec, Limits


def read_dataset(
    sources: Sequence[Source],
    spec: DatasetSpec = DatasetSpec(),  # noqa: B008 (frozen)
    *,
    folder: Path | None = None,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
) -> Field | Stations:
    """With `folder`, a field's values are streamed there. Either kind is then kept by `save(folder)`."""
    with fetched(sources, limits) as at_hand, unpacked(at_hand, limits) as files:
        if not (spec.table and files) and not sorting.holds_tables(files):
            return read(files, spec, folder=folder, limits=limits)
        tables, remarks = sorting.tables_among(files)
        stations = read_table(tables, spec, limits)
        return replace(stations, notes=(*stations.notes, *remarks))


def open_dataset(folder: Path) -> Field | Stations:
    return Stations.open(folder) if (folder / Stations.file).exists() else Field.open(folder)


def open_field(folder: Path) -> Field:
    return as_field(open_dataset(folder))


def as_field(dataset: Field | Stations) -> Field:
    if isinstance(dataset, Stations):
        raise InputError(
            "not_a_field",
            f"The dataset of `{dataset.variable}` is a table of series, and this needs maps. "
            "Give a gridded dataset; a table serves as surface weather in an evaluation or a study.",
        )
    return dataset
