"""Answers as CSV."""

import csv
import io
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from fastapi import Response


def csv_response(name: str, columns: Collection[str], rows: Iterable[Mapping[str, Any]]) -> Response:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    if columns:
        writer.writeheader()
    writer.writerows(rows)
    disposition = f'attachment; filename="{name}.csv"'
    return Response(text.getvalue(), media_type="text/csv", headers={"Content-Disposition": disposition})


def without_formulas(row: Mapping[str, Any]) -> dict[str, Any]:
    """Put an apostrophe before any text that a spreadsheet would run."""
    return {
        column: f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
        for column, cell in row.items()
    }
