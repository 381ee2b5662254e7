"""Which variable and level of a file are meant, and what that variable measures."""

from dataclasses import dataclass
from typing import NamedTuple

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.readers.quantities import (
    HEIGHT,
    KINDS,
    PRESSURE,
    RAIN,
    Kind,
    extreme,
    is_called_otherwise,
    kind_of,
    level_in_name,
)
from ctc_engine.readers.scan.parts import Target
from ctc_engine.specs.dataset import DatasetSpec

_NONE = 3
"""The rank of a file that holds nothing of ours."""


class Meant(NamedTuple):
    variable: Variable
    kind: Kind | None
    level: float | None
    """In hPa."""


@dataclass(frozen=True)
class Choice:
    """Among one file's variables."""

    held: list[Variable]
    spec: DatasetSpec
    target: Target | None

    @property
    def rank(self) -> int:
        """Of several files, only those of the least rank are read."""
        rank, found = self._candidates()
        if rank == 2 and self._may_be_ours(found):
            return 0
        return rank if self.target or any(map(self._may_have_level, found)) else _NONE

    def meant(self) -> Meant:
        rank, found = self._candidates()
        if not found:
            raise self._lacking()
        found = self._at_level(found)
        usual = [v for name in self._usual_names(found[0]) for v in found if v.name.lower() == name]
        if len(found) > 1 and not (usual and (rank < 2 or self.target)):
            raise InputError(
                "ambiguous_variable",
                f"It holds several variables. Set `variable` to one of: {_listing(found)}.",
            )
        chosen = (usual or found)[0]
        kind = self._kind(chosen)
        if rank == 2 and kind is None and not self.spec.quantity and units.linear(chosen.units, "hPa"):
            raise _other_pressure(chosen)
        return Meant(chosen, kind, self._level(chosen, kind))

    def holds_under_another_name(self, ours: Meant) -> Variable | None:
        def is_same(variable: Variable) -> bool:
            levels = self._levels(variable)
            at_level = (
                bool(_matching(levels, ours.level)) if levels and ours.level else not (levels or ours.level)
            )
            alike = kind_of(variable) is ours.kind and extreme(variable.name) == extreme(ours.variable.name)
            return alike and at_level and variable.aloft == ours.variable.aloft

        return next(filter(is_same, self.held), None) if ours.kind else None

    def _may_be_ours(self, found: list[Variable]) -> bool:
        """A file's only variable, if all that is known of it is that it is in the units of our quantity."""
        kind = KINDS.get(self.spec.quantity or PRESSURE.name)
        if (
            kind is None
            or len(found) > 1
            or found[0].long_name
            or not _is_unknown(found[0])
            or self.spec.level
        ):
            return False
        return any(units.linear(self.spec.units or found[0].units, one) for one in kind.equivalents)

    def _candidates(self) -> tuple[int, list[Variable]]:
        """The one named; else the quantity asked for; else sea level pressure; else height; else any."""
        spec, found = self.spec, self.held
        if spec.variable:
            exact = [v for v in found if v.name == spec.variable]
            found = exact or [v for v in found if v.name.lower() == spec.variable.lower()]
        if self.target:
            found = [v for v in found if self._fits(v, self.target)]
        if spec.variable or self.target or not found:
            return (0 if found else _NONE), found
        kinds = (
            [KINDS.get(spec.quantity)] if spec.quantity else [HEIGHT] if spec.level else [PRESSURE, HEIGHT]
        )
        for rank, kind in enumerate(kinds):
            if own := [v for v in found if kind_of(v) is kind]:
                return rank, own
        # The spec's quantity is taken on trust only for a variable that is nothing else, or is alone.
        return 2, [v for v in found if not (spec.quantity and kind_of(v))] or found

    def _fits(self, variable: Variable, target: Target) -> bool:
        spec, wanted, levels = self.spec, target.quantity, self._levels(variable)
        kind, told = KINDS.get(wanted.name), bool(spec.variable or spec.quantity)
        if kind is None:
            alike = (variable.name, spec.units or variable.units) == (wanted.name, wanted.units)
        elif spec.quantity:
            alike = spec.quantity == wanted.name and (
                kind_of(variable) is kind or self._is_pointed_at(variable)
            )
        else:
            alike = kind_of(variable) is kind or (
                _is_unknown(variable) and (told or variable.name == target.variable)
            )
        if not alike or (
            variable.aloft and kind is not PRESSURE and not (told or variable.name == target.variable)
        ):
            return False
        if wanted.level is None:
            return kind is HEIGHT or not levels
        if spec.level not in (None, wanted.level):
            return False
        if levels:
            return bool(_matching(levels, wanted.level))
        return not variable.aloft and (kind is HEIGHT or bool(spec.level and told))

    def _is_pointed_at(self, variable: Variable) -> bool:
        return bool(self.spec.variable) or (len(self.held) == 1 and not kind_of(variable))

    def _kind(self, variable: Variable) -> Kind | None:
        said = self.target.quantity.name if self.target else self.spec.quantity
        return KINDS.get(said) if said else kind_of(variable)

    def _usual_names(self, variable: Variable) -> tuple[str, ...]:
        kind = self._kind(variable)
        return kind.names if kind else ()

    def _levels(self, variable: Variable) -> tuple[float, ...]:
        named = level_in_name(variable)
        if self.target and variable.name == self.target.variable and self.target.quantity.level is None:
            named = None  # The training files had this name, and it said no more then.
        levels = variable.levels or ((named,) if named else ())
        # A level that belongs to the file's other variables is often attached to them all.
        return () if len(levels) == 1 and self._kind(variable) is PRESSURE else levels

    def _may_have_level(self, variable: Variable) -> bool:
        levels = self._levels(variable)
        return (
            bool(_matching(levels, self.spec.level)) if levels else not (self.spec.level and variable.aloft)
        )

    def _at_level(self, found: list[Variable]) -> list[Variable]:
        """Those that state the level, if any do. A file may have a variable for each."""
        level = self.spec.level or (self.target and self.target.quantity.level)
        return [v for v in found if level and _matching(self._levels(v), level)] or found

    def _level(self, chosen: Variable, kind: Kind | None) -> float | None:
        """A variable whose file gives no level takes the spec's, which heights must then fit."""
        levels, asked = self._levels(chosen), self.spec.level
        if not levels:
            if asked and chosen.aloft:
                raise InputError(
                    "unsupported_level",
                    f"`{chosen.name}` is on {chosen.aloft}, and on no pressure level. Interpolate it to "
                    f"{asked:g} hPa first, for instance with `cdo ml2pl`.",
                )
            told = self.spec.quantity or (self.target and self.spec.variable)
            if asked and (kind in (PRESSURE, RAIN) or not (kind is HEIGHT or told)):
                raise InputError("no_level", f"`{chosen.name}` has no pressure levels. Leave out `level`.")
            # Heights that state no level are left so: the caller can judge them by its own, more closely.
            return asked
        matching = _matching(levels, asked or (self.target.quantity.level if self.target else None))
        if len(matching) == 1:
            return matching[0]
        raise InputError(
            "ambiguous_level" if matching else "no_level",
            f"`{chosen.name}` is at {_hectopascals(levels)}. Set `level` to one.",
        )

    def _lacking(self) -> InputError:
        name = self.spec.variable
        if not self.held:
            return InputError("no_variable", "It holds no variable with maps.")
        if self.target is None:
            return InputError(
                "no_variable", f"It has no `{name}`. Set `variable` to one of: {_listing(self.held)}."
            )
        unknown = list(filter(_is_unknown, self.held))
        remedy = "Give files that hold it."
        if unknown and not name:
            remedy += f" If `{unknown[0].name}` is that, name it in `variable`."
        under = f" under the name `{name}`" if name else ""
        return InputError(
            "wrong_quantity",
            f"It holds {_listing(self.held, levels=True)}, but no {self.target.quantity}{under}. {remedy}",
        )


def _is_unknown(variable: Variable) -> bool:
    return not (kind_of(variable) or is_called_otherwise(variable) or variable.standard_name)


def _other_pressure(only: Variable) -> InputError:
    cause = f"It holds only {_listing([only])}, which is not "
    if is_called_otherwise(only):
        cause += "sea level pressure. To read it all the same, name it in `variable`."
    else:
        cause += (
            "known as sea level pressure. If it is that, set `quantity` to `sea_level_pressure`. "
            "If it is another pressure, name it in `variable`."
        )
    return InputError("ambiguous_variable", cause)


def _matching(levels: tuple[float, ...], wanted: float | None) -> list[float]:
    return [level for level in levels if wanted is None or abs(level - wanted) < 1e-3]


def _listing(held: list[Variable], levels: bool = False) -> str:
    return ", ".join(
        f"`{v.name}`"
        + (f" ({v.long_name})" if v.long_name else "")
        + (f" at {_hectopascals(v.levels)}" if levels and v.levels else "")
        + (f" on {v.aloft}" if levels and v.aloft else "")
        for v in held
    )


def _hectopascals(levels: tuple[float, ...]) -> str:
    return f"{', '.join(f'{level:g}' for level in levels)} hPa"
