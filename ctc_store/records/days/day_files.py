"""Days on their way from a job's process to the database: a line of JSON for each batch of rows.

Neither end then holds more than a batch, however long the record.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from ctc_engine.text.exports import Day
from ctc_store.records.days.catalogues import as_row


def write(batches: Iterable[Sequence[Day]]) -> Path:
    """The file lies in the job's scratch folder, and goes with it."""
    with tempfile.NamedTemporaryFile(suffix=".jsonl", delete=False) as file:
        for batch in batches:
            file.write(to_json(list(map(as_row, batch)), inf_nan_mode="null") + b"\n")
    return Path(file.name)


def rows(path: Path) -> Iterator[Sequence[Any]]:
    with path.open("rb") as file:
        for line in file:
            yield from from_json(line)
