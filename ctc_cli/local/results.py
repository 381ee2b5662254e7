"""Writing the files of several commands, into the folder that `out_folder.writing` gives them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xarray as xr

from ctc_cli import printing
from ctc_cli.local import inputs
from ctc_cli.local.inputs import Input
from ctc_cli.output import out_folder
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.text import exports
from ctc_engine.text.tables import TABLES

REPORT = "report.html"
TABLE_FILES = [f"{name}.csv" for name in TABLES]
"""Which tables have rows is known only after the work, so all their names must be free."""
Save = Callable[[Mapping[str, str | bytes]], None]


def write(path: Path, content: str | bytes | xr.Dataset) -> None:
    with replacing(path) as draft:
        if isinstance(content, xr.Dataset):
            content.to_netcdf(draft)
        else:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)


def write_tables(tables: Mapping[str, Iterable[dict[str, Any]]], folder: Path) -> None:
    """Those that have rows."""
    for name, rows in tables.items():
        if text := exports.table_as_csv(rows):
            write(folder / f"{name}.csv", text)


def write_evaluation(evaluation: Evaluation, folder: Path) -> None:
    write_tables({name: table(evaluation) for name, table in TABLES.items()}, folder)


@contextmanager
def saving(out: Path | None, names: Sequence[str], spared: list[Input], kind: str) -> Iterator[Save]:
    """Hold `--out` during the work, and give a way to put its files there. Without it, none is kept."""
    with printing.progress_bar():
        if out is None:
            yield lambda _: None
            return
        with out_folder.claimed(out, list(names), inputs.paths(spared), kind) as swap:

            def save(files: Mapping[str, str | bytes]) -> None:
                with out_folder.writing(swap) as folder:
                    for name, content in files.items():
                        write(folder / name, content)

            yield save
