"""What a table's numbers measure, and whether they can be that."""

import re
from fractions import Fraction

import pandas as pd

from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.readers.quantities import PRESSURE, RAIN, TEMPERATURE, Conversion, Kind, kind_of, to_our_units
from ctc_engine.readers.refusals import blaming
from ctc_engine.readers.tables.numbers import TRACE_OR, among, likely_codes, spelled
from ctc_engine.readers.tables.table import Table
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.table import TableSpec

_STATION_NAMES = {
    TEMPERATURE: r"t_?(mean|avg|med|min|max)|((mean|min|max|air)[ _])?temp(erature?|eratura)?",
    RAIN: r"prec|precipitaci[oó]n|niederschlag",
    PRESSURE: r"pp",
}
_RECORDS = {TEMPERATURE: (-90, 60), RAIN: (-1e-3, 2000)}
"""Just past what any station has measured. Rain that a model wrote may be a rounding error below 0."""
_MOST_STRAYS = 0.001
"""The share of a column that may be impossible before its units are in doubt."""
_FRACTION_FIRST = re.compile(r"(?P<factor>0?[.,]0*1|1/10+) ?(?P<unit>\D.*)", re.S)
_FACTOR_LAST = re.compile(r"(?P<unit>.+?) ?(?P<sign>[/*x\N{MULTIPLICATION SIGN}]) ?(?P<factor>10+)")


def kind_named(name: str) -> Kind | None:
    usual = (kind for kind, pattern in _STATION_NAMES.items() if re.fullmatch(pattern, name, re.I))
    return next(usual, None) or kind_of(Variable(name, long_name=name))


def measure(table: Table, name: str, stated: str, spec: DatasetSpec) -> tuple[Conversion, float | None]:
    """How the numbers reach our units, and the scale to apply first, if the spec or the file gives one."""
    given = spec.table or TableSpec()
    for field, code in ("units", "mixed_units"), ("quantity", "mixed_variables"):
        if len({getattr(given, field), getattr(spec, field)} - {None}) > 1:
            raise table.error(code, f"`{field}` and `table.{field}` differ. Give only one.")
    our_scale, ours = _scale_and_unit(table, given.units or spec.units or "", given.scale)
    its_scale, its = _scale_and_unit(table, stated, given.scale or our_scale)
    stored, said = ours or its, given.quantity or spec.quantity or spec.variable
    kind = kind_named(name := said or name)
    if not (name or stored):
        detail = "Set `table.quantity` (temperature, precipitation, or a name of your own) and `table.units`."
        raise table.error("unknown_quantity", f"It does not say what its values are. {detail}")
    if not (kind or said) and units.linear(stored, "degC") and not re.search("anom|diff|range", name, re.I):
        kind = TEMPERATURE
    elif not name and stored in ("mm", "mm/day"):  # Millimetres with a name may be snow or evaporation.
        kind = RAIN
    remedy = f"`{'units' if spec.units else 'table.units'}`, and for tenths `table.scale` to 0.1"
    with blaming(table.file):
        how = to_our_units(name or "value", kind, stored, spec.level if kind else None, remedy)
    return how, given.scale or our_scale or its_scale


def _scale_and_unit(table: Table, text: str, settled: float | None) -> tuple[float | None, str]:
    """A factor is kept from `units.linear`, which would apply it on top of `table.scale`."""
    if match := _FRACTION_FIRST.fullmatch(text):
        return float(Fraction(match["factor"].replace(",", "."))), match["unit"]
    match = _FACTOR_LAST.fullmatch(text)
    if not (match and any(units.linear(match["unit"], ours) for ours in ("degC", "mm", "mm/day", "hPa"))):
        return None, text
    factor = int(match["factor"])
    if match["sign"] != "/" and not settled:
        detail = f"If the numbers have been multiplied, set `table.scale` to {1 / factor}; else to {factor}."
        raise table.error("ambiguous_scale", f"`{text}` has two meanings. {detail}")
    return 1 / factor, match["unit"]


def converted(
    table: Table, numbers: pd.DataFrame, how: Conversion, scale: float | None, genuine: list[float]
) -> pd.DataFrame:
    """The values in our units, without those that cannot be true."""
    low, high = _RECORDS.get(how.kind, how.plausible) if how.kind else how.plausible
    values = numbers * (scale or 1) * how.scale + how.offset
    impossible, is_rain = (values < low) | (values > high), how.kind is RAIN
    # Networks mark a trace, or a dry day, with rain below zero. Without those days the rest is too wet.
    below = pd.Series(numbers.to_numpy()[(values < low).to_numpy() & is_rain])
    marks = set(below[below.duplicated() | (below == -1)])
    for column in numbers:
        for code in sorted({*likely_codes(numbers[column], signed=how.kind is TEMPERATURE), *marks}):
            if (where := numbers[column] == code).any() and not among([code], genuine)[0]:
                can_be = not impossible[column][where].all()
                if can_be or not spelled([code], r"-?9[9.]*|.*e\+.*")[0]:
                    remedy = TRACE_OR * (how.kind in (RAIN, None)) + "`table.missing` if it means no value"
                    remedy += ", or `table.genuine` if it is true" * can_be
                    table.refuse(where, "ambiguous_code", f"looks like a code. List it in {remedy}.")
                values[column] = values[column].mask(where)
                table.notes.append(f"Took {code:g} as missing")
    impossible &= values.notna()
    unscaled = (numbers.where(values.notna()).fillna(0) % 1 == 0).all() & (scale is None)
    # Rain below zero says nothing of the units, so a short record may have one too.
    allowed = (values.count() * _MOST_STRAYS).clip(lower=(values < low).any() * int(is_rain))
    remedy = "If the numbers are tenths, set `table.scale` to 0.1. " if unscaled.any() else ""
    remedy += "For other units, set `table.units`. If it means no value, list it in `table.missing`"
    cause = f"cannot be {how.quantity.name} in {how.stored_units}{f' times {scale:g}' if scale else ''}"
    table.refuse(impossible & (impossible.sum() > allowed), "implausible_values", f"{cause}. {remedy}.")
    if count := impossible.sum().sum():
        table.notes.append(f"Left out impossible values, {count:,} in all. {table.first(impossible)} {cause}")
    values = values.mask(impossible)
    # Tenths of rain, or of a temperature near 0, are possible values, but too heavy or too changeable.
    odd = values.where(values > 0).mean() > 12 if is_rain else values.diff().abs().median() > 7
    odd = odd & (how.kind in _RECORDS) | bool(re.search(r"(?i)\bin (0[.,]1|1/10|tenths)\b", table.titles))
    detail = "and the rest are whole numbers that look like tenths. Set `table.scale` to 0.1 if so, or to 1."
    table.refuse((values == values.max()) & unscaled & odd, "ambiguous_scale", detail)
    return values.clip(lower=0) if is_rain else values
