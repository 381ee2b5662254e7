"""The files that several commands write, into the folder that `out_folder.writing` gives them."""

from pathlib import Path

from ctc_engine.interface.writing import replacing
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.text import exports
from ctc_engine.text.tables import TABLES

REPORT = "report.html"
TABLE_FILES = [f"{name}.csv" for name in TABLES]
"""Which tables have rows is known only after the work, so all their names must be free."""


def write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def write_tables(evaluation: Evaluation, folder: Path) -> None:
    for name, table in zip(TABLE_FILES, TABLES.values(), strict=True):
        if text := exports.table_as_csv(table(evaluation)):
            write(folder / name, text)
