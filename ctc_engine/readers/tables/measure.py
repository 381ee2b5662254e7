"""What a table's numbers measure, and whether they can be that."""

import re
from fractions import Fraction

import pandas as pd

from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.readers.quantities import PRESSURE, RAIN, TEMPERATURE, Conversion, Kind, kind_of, to_our_units
from ctc_engine.readers.refusals import blaming
from ctc_engine.readers.tables.numbers import fault, likely_codes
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
    if given.units and spec.units and given.units != spec.units:
        raise table.error("mixed_units", "`units` and `table.units` differ. Give only one.")
    our_scale, ours = _scale_and_unit(table, given.units or spec.units or "", given.scale)
    its_scale, its = _scale_and_unit(table, stated, given.scale or our_scale)
    stored, scale = ours or its, given.scale or our_scale or its_scale
    name = given.quantity or spec.variable or name
    kind = kind_named(name) or (None if given.quantity or spec.variable else _kind_in(stored, name))
    if not (name or stored):
        raise table.error(
            "unknown_quantity",
            "It does not say what its values are. Set `table.quantity` (temperature, precipitation, or any "
            "name for your own series) and `table.units`.",
        )
    remedy = "`table.units`, and for tenths `table.scale` to 0.1"
    with blaming(table.file):
        return to_our_units(name or "value", kind, stored, spec.level if kind else None, remedy), scale


def _scale_and_unit(table: Table, text: str, settled: float | None) -> tuple[float | None, str]:
    """A factor is kept from `units.linear`, which would apply it on top of `table.scale`."""
    if match := _FRACTION_FIRST.fullmatch(text):
        return float(Fraction(match["factor"].replace(",", "."))), match["unit"]
    match = _FACTOR_LAST.fullmatch(text)
    if not (match and any(units.linear(match["unit"], ours) for ours in ("degC", "mm", "mm/day", "hPa"))):
        return None, text
    if match["sign"] != "/" and not settled:
        detail = f"`{text}` may mean that the numbers have been multiplied, or must be. Set `table.scale`."
        raise table.error("ambiguous_scale", detail)
    return 1 / int(match["factor"]), match["unit"]


def _kind_in(stored: str, name: str) -> Kind | None:
    """Millimetres with a name of their own may be snow or evaporation."""
    if units.linear(stored, "degC"):
        return None if re.search("anom|diff|range", name, re.I) else TEMPERATURE
    return RAIN if stored in ("mm", "mm/day") and not name else None


def converted(
    table: Table, numbers: pd.DataFrame, how: Conversion, scale: float | None, genuine: list[float]
) -> tuple[pd.DataFrame, list[str]]:
    """The values in our units, without those that cannot be true, and notes."""
    low, high = _RECORDS.get(how.kind, how.plausible) if how.kind else how.plausible
    values = numbers * (scale or 1) * how.scale + how.offset
    impossible = (values < low) | (values > high)
    notes = []
    for column in numbers:
        for code in sorted(set(likely_codes(numbers[column], signed=how.kind is TEMPERATURE)) - set(genuine)):
            where = numbers[[column]] == code
            if not impossible[column][where[column]].all():
                detail = "looks like a code for no value. List it in `table.missing`, or in `table.genuine`."
                raise fault(table, where, "ambiguous_code", detail)
            values[column] = values[column].mask(where[column])
            notes.append(f"Took {code:g} as missing")
    impossible &= values.notna()
    # Rain below zero says nothing of the units, so a short record may have one too.
    allowed = (values.count() * _MOST_STRAYS).clip(lower=(values < low).any() * int(how.kind is RAIN))
    if (too_many := impossible & (impossible.sum() > allowed)).any(axis=None):
        raise fault(
            table,
            too_many,
            "implausible_values",
            f"cannot be {how.quantity.name} in {how.stored_units}{f' times {scale:g}' if scale else ''}. "
            "Check `table.units`; set `table.scale` to 0.1 for tenths; or list a code in `table.missing`.",
        )
    if count := int(impossible.sum().sum()):
        first = fault(table, impossible, "", f"cannot be {how.quantity.name}")
        notes.append(f"Left out impossible values, {count:,} in all. The first is in {first}")
    values = values.mask(impossible)
    if scale is None and (tenths := _like_tenths(numbers.where(values.notna()), values, how)).any():
        largest = (values == values.max()) & tenths
        detail = "and the rest are whole numbers that look like tenths. Set `table.scale` to 0.1, or to 1."
        raise fault(table, largest, "ambiguous_scale", detail)
    return (values.clip(lower=0) if how.kind is RAIN else values), notes


def _like_tenths(numbers: pd.DataFrame, values: pd.DataFrame, how: Conversion) -> pd.Series:
    """Tenths of rain, or of a temperature near 0, are possible values, but too heavy or too changeable."""
    whole = (numbers.fillna(0) % 1 == 0).all()
    if how.kind is RAIN:
        return whole & (values.where(values > 0).mean() > 12)
    return whole & (values.diff().abs().median() > 7) & (how.kind is TEMPERATURE)
