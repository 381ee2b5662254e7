"""The formats that are known for sure. Providers give the same codes different meanings."""

import html
import re

import pandas as pd

from ctc_engine.readers.tables.headings import key
from ctc_engine.readers.tables.table import Table

ECAD = "staid|souid"
GHCN_ROW = re.compile(r"[A-Z]{2}\w{9},\d{8},[A-Z]\w{3},-?\d+(,\w*){4}")
GHCN_COLUMNS = ["ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME"]
_GHCN_TENTHS = {"PRCP": "0.1 mm", "TAVG": "0.1 degC", "TMAX": "0.1 degC", "TMIN": "0.1 degC"}

# A heading that only this provider writes, the flags' heading, and the flags of a failed check.
_FLAGS = [
    (ECAD, "q{}", "[19]"),
    ("(num)?poste", "q{}", "2"),  # Météo-France
    ("station", "{}attributes", "[^,]*,[A-Z](,.*)?"),  # GHCN-Daily, a column for each element
    ("element|sflag", "qflag", "[A-Z]"),  # GHCN-Daily, a row for each element
]
_LEGENDS = [
    (ECAD, r"^\d+- ?\d+ +{} *:.* in (?:1 )?([^,;\t\n]+)"),
    ("stn", r"^[# ]*{} *[:=].*\(in ([^();]+)\)"),  # KNMI
]


def failed(table: Table, column: str) -> pd.Series:
    """The rows where the provider says that this column's value failed a check."""
    for sign, heading, bad in _FLAGS:
        if table.named(sign) and (flags := table.named(heading.format(re.escape(key(column))))):
            return table.text(flags[0]).str.fullmatch(bad)
    return pd.Series(False, table.cells.index)


def stated_units(table: Table, variable: str) -> str:
    if list(table.cells) == GHCN_COLUMNS:
        return _GHCN_TENTHS.get(variable, "")
    legends = [form.format(re.escape(variable)) for sign, form in _LEGENDS if table.named(sign)]
    found = (re.search(legend, html.unescape(table.titles), re.M | re.I) for legend in legends)
    return next((match[1].strip().replace("graden", "degrees") for match in found if match), "")
