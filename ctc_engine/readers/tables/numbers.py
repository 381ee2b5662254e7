"""Cells to numbers: decimal marks, and the codes that stand for a trace or for no value."""

import re
from collections.abc import Iterable
from numbers import Number

import numpy as np
import pandas as pd

from ctc_engine.readers.tables.table import Table
from ctc_engine.specs.table import TableSpec

_NOTHING = r"|na[nt]?|n/a|#n/a|<na>|null|none|missing|m|nd|n\.[ad]\.|[-\u2013\u2014.*?/]+"
TRACE_OR = "`table.trace` if it means none or too little to measure, or "
_SURE_CODE = r"-9{3,}(\.9+)?"
_TOO_LARGE = r"-?(9{2,}(\.9+)?|9\.99+|8{3,}(\.8+)?|7{3,}|327(00|6[678])|65535|.*e\+[1-9]\d)"
_LIKELY_CODE = _TOO_LARGE + r"|-(9(\.9)?|1|88\.8|77\.7|9{2,}\d)"
_FORM = r"[-+]?(?:(?:[1-9]\d{0,2}(?:[G' \xa0\u202f\u2019]\d{3})+|\d+)(?:[D]\d*)?|[D]\d+)(?:e[-+]?\d\d?)?"
_FORMS = {mark: _FORM.replace("D", mark).replace("G", other) for mark, other in [(".", ","), (",", ".")]}
"""D is the decimal mark, and G groups thousands."""


def read_numbers(table: Table, columns: list[str], spec: TableSpec, *, is_rain: bool) -> pd.DataFrame:
    """The numbers as written, with 0 for a trace, and NaN for the codes that leave no doubt."""
    which, distinct = pd.factorize(table.cells[columns].to_numpy().ravel(), use_na_sentinel=False)
    numbers = pd.Series([cell if isinstance(cell, Number) else None for cell in distinct], dtype=float)
    texts = pd.Series(["" if isinstance(cell, Number) else _plain(cell) for cell in distinct], dtype=object)

    def spread(each: pd.Series) -> pd.DataFrame:
        return pd.DataFrame(each.to_numpy()[which].reshape(-1, len(columns)), table.cells.index, columns)

    missing, trace = (texts.isin({*map(_plain, codes)} - {""}) for codes in (spec.missing, spec.trace))
    trace |= texts.isin(["t", "tr", "trace", "ip"]) & is_rain & ~missing
    word = trace | missing | texts.str.fullmatch(_NOTHING)
    fits = {mark: texts.str.fullmatch(form) & ~word for mark, form in _FORMS.items()}
    mark = spec.decimal or ("," if fits[","].sum() > fits["."].sum() else ".")
    if (bad := ~(fits[mark] | word)).any():
        remedy = _remedy(texts[bad].iloc[0], mark, is_column=spread(bad).all().any(), is_rain=is_rain)
        table.refuse(spread(bad), "unreadable_value", f"is not a number. {remedy}.")
    if not spec.decimal and fits["."].equals(fits[","]):
        # Between commas, and in Python, a point is never a mark of thousands.
        doubtful = fits["."] & texts.str.contains("," if table.separator in ("", ",") else "[.,]")
        detail = "may have a decimal mark or a mark of thousands. Set `table.decimal`."
        table.refuse(spread(doubtful), "ambiguous_number", detail)
    bare = texts[fits[mark]].str.replace(rf"[^\de+\-{mark}]", "", regex=True).str.replace(",", ".")
    numbers = numbers.fillna(bare.astype(float))
    trace |= among(numbers, spec.trace)
    missing |= among(numbers, spec.missing) | (spelled(numbers, _SURE_CODE) & ~among(numbers, spec.genuine))
    table.notes.extend(f"Took {code} as missing" for code in distinct[missing & ~trace])
    table.notes.extend(["Took a trace as 0"] if trace.any() else [])
    return spread(numbers.mask(missing).mask(trace, 0))


def _plain(cell: object) -> str:
    return str(cell).strip().casefold().replace("\N{MINUS SIGN}", "-")


def _remedy(text: str, mark: str, *, is_column: bool, is_rain: bool) -> str:
    """`missing` is not offered for what holds a value, which it would lose."""
    if text.startswith("<"):
        return "List it in `table.trace` if it counts as 0, or else write a number"
    if re.match(r"[^#]*\d", text):
        return f"Write each number bare, with `{mark}` as its decimal mark, or correct `table.decimal`"
    if is_column:
        return "If the column names stations, set `table.station`; otherwise choose with `table.values`"
    return f"List it in {TRACE_OR * is_rain}`table.missing` if it means no value"


def likely_codes(values: pd.Series, *, signed: bool) -> list[float]:
    """The numbers that look like codes, and lie far from the rest or, unless `signed`, alone below 0."""
    distinct = pd.Series(values.dropna().unique())
    alike = spelled(distinct, _LIKELY_CODE)
    if (rest := distinct[~alike]).empty:
        return [code for code in distinct if abs(code) > 10]
    low, high = rest.min(), rest.max()
    reach = max(high - low, abs(high) / 10) / 2
    far = (distinct > high + reach) | (distinct < (low - reach if signed or low < 0 else 0))
    return distinct[alike & far].tolist()


def spelled(numbers: Iterable[float], pattern: str) -> np.ndarray:
    """Seven digits, so that a code is known in single precision too."""
    form = re.compile(pattern)
    return np.array([bool(form.fullmatch(f"{number:.7g}")) for number in numbers], bool)


def among(numbers: Iterable[float], codes: Iterable[float | str]) -> np.ndarray:
    listed = pd.to_numeric(pd.Series(codes, dtype=object), errors="coerce").dropna()
    return np.isclose(np.array(numbers)[:, None], listed.to_numpy(float), rtol=1e-7, atol=0).any(axis=1)
