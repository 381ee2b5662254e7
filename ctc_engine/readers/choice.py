"""Which variable and level of a file are meant."""

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.readers.quantities import HEIGHT, PRESSURE, Kind, kind_of, level_in_name
from ctc_engine.specs.dataset import DatasetSpec, Quantity


def meant(held: list[Variable], spec: DatasetSpec, wanted: Quantity | None) -> tuple[Variable, float | None]:
    """The variable, and its level in hPa."""
    if not held:
        raise InputError("no_variable", "It holds no variable with maps.")
    if wanted is None:
        chosen = _variable(held, spec)
        return chosen, _level(chosen, spec)
    named = [v for v in held if not spec.variable or v.name.lower() == spec.variable.lower()]
    fitting = [v for v in named if _measures(v, spec, wanted)]
    if not fitting:
        under = f" under the name `{spec.variable}`" if spec.variable else ""
        raise InputError(
            "wrong_quantity",
            f"It holds {_listing(held, levels=True)}, but no {wanted}{under}. Give that quantity and level.",
        )
    chosen = _preferred(fitting, kind_of(fitting[0])) or _variable(fitting, spec)
    # Heights that state no level are left so: the caller can judge them by its own, more closely.
    level = spec.level or (wanted.level if _levels(chosen) else None)
    return chosen, _level(chosen, spec.model_copy(update={"level": level}))


def _measures(variable: Variable, spec: DatasetSpec, wanted: Quantity) -> bool:
    kind, levels = kind_of(variable), _levels(variable)
    if kind is None and (variable.name, spec.units or variable.units) != (wanted.name, wanted.units):
        return False
    if kind and kind.name != wanted.name:
        return False
    if wanted.level is None:
        return kind is HEIGHT or not levels
    if spec.level not in (None, wanted.level):
        return False
    return bool(_matching(levels, wanted.level)) if levels else kind is HEIGHT


def _listing(held: list[Variable], levels: bool = False) -> str:
    return ", ".join(
        f"`{v.name}`"
        + (f" ({v.long_name})" if v.long_name else "")
        + (f" at {_hectopascals(v.levels)}" if levels and v.levels else "")
        for v in held
    )


def _hectopascals(levels: tuple[float, ...]) -> str:
    return f"{', '.join(f'{level:g}' for level in levels)} hPa"


def _preferred(found: list[Variable], kind: Kind | None) -> Variable | None:
    usual = [v for name in (kind.names if kind else ()) for v in found if v.name.lower() == name]
    return (usual or found)[0] if usual or len(found) == 1 else None


def _variable(held: list[Variable], spec: DatasetSpec) -> Variable:
    """The one named; else sea level pressure; else geopotential height; else the only one."""
    listing = _listing(held)
    remedy = f"Set `variable` to one of: {listing}."
    if spec.variable:
        named = [v for v in held if v.name == spec.variable]
        named = named or [v for v in held if v.name.lower() == spec.variable.lower()]
        if len(named) != 1:
            raise InputError("no_variable", f"It has no `{spec.variable}`. {remedy}")
        return named[0]
    for kind in [HEIGHT] if spec.level else [PRESSURE, HEIGHT]:
        if found := _preferred([v for v in held if kind_of(v) is kind], kind):
            return found
    if len(held) > 1:
        raise InputError("ambiguous_variable", f"It holds several variables. {remedy}")
    (only,) = held
    if kind_of(only) is None and (only.name.lower() in ("sp", "ps") or units.linear(only.units, "hPa")):
        raise InputError(
            "ambiguous_variable",
            f"It holds only {listing}, which is not sea level pressure. "
            "To read it all the same, name it in `variable`.",
        )
    return only


def _levels(variable: Variable) -> tuple[float, ...]:
    named = level_in_name(variable)
    levels = variable.levels or ((named,) if named else ())
    # A level that belongs to the file's other variables is often attached to them all.
    return () if len(levels) == 1 and kind_of(variable) is PRESSURE else levels


def _matching(levels: tuple[float, ...], wanted: float | None) -> list[float]:
    return [level for level in levels if wanted is None or abs(level - wanted) < 1e-3]


def _level(chosen: Variable, spec: DatasetSpec) -> float | None:
    """A height whose file gives no level takes the spec's, which its values must fit."""
    levels = _levels(chosen)
    if not levels:
        if spec.level and kind_of(chosen) is not HEIGHT:
            raise InputError("no_level", f"`{chosen.name}` has no pressure levels. Leave out `level`.")
        return spec.level
    matching = _matching(levels, spec.level)
    if len(matching) == 1:
        return matching[0]
    raise InputError(
        "ambiguous_level" if matching else "no_level",
        f"`{chosen.name}` is at {_hectopascals(levels)}. Set `level` to one.",
    )
