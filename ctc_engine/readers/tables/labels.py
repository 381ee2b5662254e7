"""An outside catalogue: a table with each day's type, as a number or a name."""

import re

import pandas as pd

from ctc_engine.readers.maps import Source
from ctc_engine.readers.tables.cells import read_cells
from ctc_engine.readers.tables.stamps import read_dates
from ctc_engine.readers.tables.table import Table, listing
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.methods import Imported

_TYPE = r"(weather|circulation)?(type|class|cluster|regime|label)|l?wt|ct|gwl"
_NO_TYPE = ["", "-999", "-9999"]
_NO_NUMBER = ["NA", "N/A", "#N/A", "NaN", "nan", "null", "NULL"]


def read_labels(source: Source, spec: Imported, calendar: str, limits: Limits) -> pd.Series:
    """Each label as text, by rising YYYYMMDD date. Days without a type are left out."""
    table = read_cells(source, spec, limits)
    dated, dates = read_dates(table, spec, calendar)
    column = _column(table, dated, spec)
    labels = table.cells[column].str.replace(r"^\+?(-?)0*(\d+)(?:[.,]0+)?$", r"\1\2", regex=True)
    is_cla = list(table.cells)[:3] == ["1", "2", "3"]
    labels = labels[~labels.isin([*_NO_TYPE, *spec.missing, *["-1"] * is_cla])]
    # Among names, NA is a type: northerly anticyclonic. Among numbers it can only be a gap.
    if (numbers := labels[~labels.isin(_NO_NUMBER)]).map(is_number).all():
        labels = numbers

    spellings = labels.drop_duplicates()
    if (twice := spellings.str.casefold().duplicated()).any():
        detail = "differs from another type only in its letter case. Spell each type in one way."
        raise table.fault("ambiguous_type", twice.idxmax(), column, detail)
    days = pd.DataFrame({"date": dates[labels.index], "label": labels}).drop_duplicates()
    if (again := days["date"].duplicated()).any():
        detail = "is a second type for its day. Keep one."
        raise table.fault("conflicting_days", again.idxmax(), column, detail)
    return days.set_index("date")["label"].sort_index()


def is_number(label: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", label))


def _column(table: Table, dated: list[str], spec: Imported) -> str:
    if spec.column:
        return table.column(spec.column, "method.column")
    others = [name for name in table.cells if name not in dated]
    found = others if len(others) == 1 else table.named(_TYPE)
    if len(found) != 1:
        detail = f"It is not clear which of {listing(table.cells)} holds the type. Set `method.column`."
        raise table.error("ambiguous_column", detail)
    return found[0]
