"""Which variable and level of a file are meant."""

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.readers.quantities import HEIGHT, PRESSURE, kind_of, level_in_name
from ctc_engine.specs.dataset import DatasetSpec


def variable(held: list[Variable], spec: DatasetSpec) -> Variable:
    """The one named; else sea level pressure; else geopotential height; else the only one."""
    if not held:
        raise InputError("no_variable", "It holds no variable with maps, outside any groups.")
    listing = ", ".join(f"`{v.name}`" + (f" ({v.long_name})" if v.long_name else "") for v in held)
    if spec.variable:
        named = [v for v in held if v.name == spec.variable]
        named = named or [v for v in held if v.name.lower() == spec.variable.lower()]
        if len(named) != 1:
            raise InputError(
                "no_variable", f"It has no `{spec.variable}`. Set `variable` to one of: {listing}."
            )
        return named[0]
    for kind in [HEIGHT] if spec.level else [PRESSURE, HEIGHT]:
        found = [v for v in held if kind_of(v) is kind]
        preferred = [v for name in kind.names for v in found if v.name.lower() == name]
        if preferred or len(found) == 1:
            return (preferred or found)[0]
    if len(held) > 1:
        raise InputError(
            "ambiguous_variable", f"It holds several variables. Set `variable` to one of: {listing}."
        )
    if kind_of(held[0]) is None and (
        held[0].name.lower() in ("sp", "ps") or units.linear(held[0].units, "hPa")
    ):
        raise InputError(
            "ambiguous_variable",
            f"It holds only {listing}, which is not sea level pressure. "
            "To read it all the same, name it in `variable`.",
        )
    return held[0]


def level(chosen: Variable, spec: DatasetSpec) -> float | None:
    """The level in hPa. A height whose file gives none takes the spec's, which its values must fit."""
    named = level_in_name(chosen)
    levels = chosen.levels or ((named,) if named else ())
    # A level that belongs to the file's other variables is often attached to them all.
    if not levels or (len(levels) == 1 and kind_of(chosen) is PRESSURE):
        if spec.level and kind_of(chosen) is not HEIGHT:
            raise InputError("no_level", f"`{chosen.name}` has no pressure levels. Leave out `level`.")
        return spec.level
    matching = [level for level in levels if spec.level is None or abs(level - spec.level) < 1e-3]
    if len(matching) == 1:
        return matching[0]
    raise InputError(
        "ambiguous_level" if matching else "no_level",
        f"`{chosen.name}` is at {', '.join(f'{level:g}' for level in levels)} hPa. Set `level` to one.",
    )
