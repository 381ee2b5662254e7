"""Strings to numbers: decimal marks, and the codes that stand for no value."""

import re

import numpy as np
import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.tables.table import Table
from ctc_engine.specs.table import TableSpec

_NOTHING = r"|na|nan|n/a|#n/a|<na>|null|none|missing|m|nd|n\.[ad]\.|[-\u2013\u2014.*?/]+"
_TRACE = r"t|tr|trace|ip"
_SURE_CODE = r"-9{3,}(\.9+)?"
_LIKELY_CODE = (
    r"-?(9{2,}(\.9+)?|9\.99+|8{3,}(\.8+)?|7{3,}|3276[678]|65535|.*e\+\d+)|-(9(\.9)?|1|88\.8|77\.7|9{2,}\d)"
)


def _form(decimal: str, grouping: str) -> str:
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping}' \xa0\u202f\u2019]\d{{3}})+|\d+"
    return rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d{{1,2}})?"


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}


def fault(table: Table, where: pd.DataFrame, code: str, detail: str) -> InputError:
    """An error about the first of these cells."""
    line = where.any(axis=1).idxmax()
    return table.fault(code, line, where.loc[line].idxmax(), detail)


def read_numbers(
    table: Table, columns: list[str], spec: TableSpec, *, is_rain: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The numbers as written, with NaN for the codes that leave no doubt, and notes."""
    cells = table.cells[columns]
    which, distinct = pd.factorize(cells.to_numpy().ravel())
    texts = pd.Series(distinct, dtype=object).str.casefold().str.replace("\N{MINUS SIGN}", "-")

    def spread(each: pd.Series) -> pd.DataFrame:
        return pd.DataFrame(each.to_numpy()[which].reshape(cells.shape), cells.index, columns)

    words = [code.strip().casefold() for code in spec.missing if isinstance(code, str)]
    nothing = texts.str.fullmatch(_NOTHING) | texts.isin(words)
    trace = texts.str.fullmatch(_TRACE) & is_rain & ~nothing
    fits = {mark: texts.str.fullmatch(form) & ~nothing for mark, form in _FORMS.items()}
    mark = spec.decimal or ("," if fits[","].sum() > fits["."].sum() else ".")
    if (bad := ~(fits[mark] | nothing | trace)).any():
        raise fault(
            table,
            spread(bad),
            "unreadable_value",
            f"is not a number with `{mark}` as its decimal mark. Correct it, list it in `table.missing`, "
            "or check `table.decimal`, `table.values` and `table.station`.",
        )
    if not spec.decimal and fits["."].equals(fits[","]):
        # Between commas, a point is never a mark of thousands.
        doubtful = fits["."] & texts.str.contains("," if table.separator == "," else "[.,]")
        if doubtful.any():
            detail = "may have a decimal mark or a mark of thousands. Set `table.decimal`."
            raise fault(table, spread(doubtful), "ambiguous_number", detail)

    plain = texts.where(fits[mark]).str.replace(rf"[^\de+\-{mark}]", "", regex=True).str.replace(",", ".")
    numbers = plain.astype(float).mask(trace, 0)
    listed = pd.to_numeric(pd.Series(spec.missing, dtype=object), errors="coerce").dropna()
    coded = numbers.isin(listed) | (_spelled(numbers, _SURE_CODE) & ~numbers.isin(spec.genuine))
    notes = [f"Took {code:g} as missing" for code in numbers[coded].unique()]
    notes += ["Took a trace of rain as 0"] if trace.any() else []
    return spread(numbers.mask(coded)), notes


def likely_codes(values: pd.Series, *, signed: bool) -> list[float]:
    """The numbers that look like codes, and lie far from the rest or, unless `signed`, alone below 0."""
    distinct = pd.Series(values.dropna().unique())
    alike = _spelled(distinct, _LIKELY_CODE)
    rest = distinct[~alike]
    if rest.empty:
        return [code for code in distinct if abs(code) > 10]
    low, high = rest.min(), rest.max()
    reach = max(high - low, abs(high) / 10) / 2
    far = (distinct > high + reach) | (distinct < (low - reach if signed or low < 0 else 0))
    return distinct[alike & far].tolist()


def _spelled(numbers: pd.Series, pattern: str) -> np.ndarray:
    form = re.compile(pattern)
    return np.array([bool(form.fullmatch(f"{number:.10g}")) for number in numbers.tolist()], bool)
