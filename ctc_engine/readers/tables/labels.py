"""Tables of days: a list of them, or an outside catalogue with each one's type as a number or a name."""

import re

import pandas as pd

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.readers.tables.cells import read_cells
from ctc_engine.readers.tables.spelling import lookalikes, tidy
from ctc_engine.readers.tables.stamps import read_stamps
from ctc_engine.readers.tables.table import listing
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.methods import Imported
from ctc_engine.specs.table import LayoutSpec

_TYPE = r"(weather|circulation)?(type|class|cluster|regime|label)|l?wt|ct|gwl"
_NO_NUMBER = ["NA", "N/A", "#N/A", "NaN", "nan", "null", "NULL"]


def read_labels(source: Source, spec: Imported, calendar: str, limits: Limits) -> pd.Series:
    """Each label as text, by rising YYYYMMDD date. Days without a type are left out."""
    table = read_cells(source, spec, limits)
    dated, stamps = read_stamps(table, spec, calendar)
    chosen = [table.column(spec.column, "method.column")] if spec.column else []
    others = chosen or [name for name in table.cells if name not in dated]
    if len(found := others if len(others) == 1 else table.named(_TYPE)) != 1:
        detail = f"It is not clear which of {listing(table.cells)} holds the type. Set `method.column`."
        raise table.error("ambiguous_column", detail)
    labels = table.text(found[0]).str.replace(r"^\+?(-?)0*(\d+)(?:[.,]0+)?$", r"\1\2", regex=True)
    is_cla = list(table.cells)[:3] == ["1", "2", "3"]
    labels = labels[~labels.isin(["", "-999", "-9999", *map(tidy, spec.missing), *["-1"] * is_cla])]
    # Among names, NA is a type: northerly anticyclonic. Among numbers it can only be a gap.
    if (numbers := labels[~labels.isin(_NO_NUMBER)]).map(is_number).all():
        labels = numbers
    if pair := lookalikes(labels.unique()):
        detail = f"differs from `{pair[0]}` only in letter case or marks. Spell them alike, or rename one."
        table.refuse(labels == pair[1], "ambiguous_type", detail)
    days = pd.DataFrame({"day": stamps["day"][labels.index], "label": labels}).drop_duplicates()
    again = days["day"].duplicated().rename(found[0])
    table.refuse(again, "conflicting_days", "is a second type for its day. Keep one.")
    return days["label"].set_axis(dates.from_ordinals(days["day"].to_numpy(), calendar)).sort_index()


def read_days(source: Source, calendar: str, limits: Limits) -> list[str]:
    """The dates of a table's rows, whatever else they hold."""
    layout = LayoutSpec()
    try:
        days = read_stamps(read_cells(source, layout, limits, bare=True), layout, calendar)[1]["day"].unique()
    except InputError as error:  # Its remedy would name options that a list has not.
        cause = error.detail.partition(". ")[0].removesuffix(".")
        raise InputError(
            error.code, f"{cause}. Give UTF-8 text with one date a line, such as 2001-03-15."
        ) from None
    return list(map(dates.iso, sorted(dates.from_ordinals(days, calendar))))


def is_number(label: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", label))
