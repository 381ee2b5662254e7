"""What a table's numbers measure, and whether they can be that."""

import re
from dataclasses import replace

import pandas as pd

from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.readers.quantities import PRESSURE, RAIN, TEMPERATURE, Conversion, Kind, conversion, kind_of
from ctc_engine.readers.tables.cells import Table
from ctc_engine.readers.tables.numbers import fault, likely_codes
from ctc_engine.specs.dataset import DatasetSpec, Quantity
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
_SCALED = re.compile(r"(?:(0\.0*1) ?(?=\D))?(.*)", re.S)


def kind_named(name: str) -> Kind | None:
    usual = (kind for kind, pattern in _STATION_NAMES.items() if re.fullmatch(pattern, name, re.I))
    return next(usual, None) or kind_of(Variable(name, long_name=name))


def measure(table: Table, name: str, stated: str, spec: DatasetSpec) -> tuple[Conversion, float | None]:
    """How the numbers reach our units, and the scale to apply first, if the spec or the file gives one."""
    given = spec.table or TableSpec()
    if given.units and spec.units and given.units != spec.units:
        raise table.error("mixed_units", "`units` and `table.units` differ. Give only one.")
    (our_scale, ours), (its_scale, its) = (
        _SCALED.findall(text)[0] for text in (given.units or spec.units or "", stated)
    )
    stored, scale = ours or its, given.scale or float(our_scale or its_scale or 0) or None
    name = given.quantity or spec.variable or name
    kind = kind_named(name) or (
        None if given.quantity or (name and spec.variable) else _kind_in(stored, name)
    )
    if not (name or stored):
        raise table.error(
            "unknown_quantity",
            "It does not say what its values are. Set `table.quantity` (temperature, precipitation, or any "
            "name for your own series) and `table.units`.",
        )
    if kind is None:
        return Conversion(Quantity(name=name or "value", units=stored), None, stored), scale
    if not any(units.linear(stored, equivalent) for equivalent in kind.equivalents):
        cause = f"is in `{stored}`, which cannot be converted to {kind.units}" if stored else "has no units"
        raise table.error(
            "unknown_units", f"`{name}` {cause}. Set `table.units`, and for tenths `table.scale` to 0.1."
        )
    found = conversion(Variable(kind.names[0]), spec.level, stored)
    return replace(found, kind=kind), scale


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
