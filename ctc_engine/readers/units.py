"""Units as files spell them: the notation of UDUNITS, which CF prescribes, for the few dimensions we convert.

One reading differs on purpose. `mm 3h-1` and `mm/3h` are per three hours, where UDUNITS would multiply.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 200
"""Characters in a spelling. This bounds the depth of its brackets."""


class Linear(NamedTuple):
    scale: float
    offset: float


@lru_cache(maxsize=256)
def linear(spelled: str, target: str) -> Linear | None:
    """How values in one unit become values in another, if they can."""
    if len(spelled := spelled.strip()) > _LONGEST:
        return None
    try:
        theirs, ours = _parse(_respelled(spelled)), _parse(_respelled(target))
    except (ValueError, ArithmeticError):
        return None
    scale = theirs.size / ours.size
    if theirs.powers != ours.powers or not 0 < scale < math.inf:
        return None
    return Linear(float(f"{scale:.12g}"), (theirs.zero - ours.zero) / ours.size)


class _Unit(NamedTuple):
    size: float
    """In SI units."""
    powers: tuple[int, ...] = (0, 0, 0, 0)
    """Of length, mass, time and temperature."""
    zero: float = 0
    """Where a scale of temperature starts, in kelvins."""

    def times(self, other: "_Unit") -> "_Unit":
        if (self.zero or other.zero) and any(self.powers) and any(other.powers):
            raise ValueError("Only a number can multiply a scale of temperature.")
        powers = tuple(mine + its for mine, its in zip(self.powers, other.powers, strict=True))
        return _Unit(self.size * other.size, powers, self.zero + other.zero)

    def to_the(self, exponent: int) -> "_Unit":
        if self.zero and exponent != 1:
            raise ValueError("A scale of temperature has no powers.")
        return _Unit(self.size**exponent, tuple(power * exponent for power in self.powers), self.zero)


# Keys are patterns. A symbol keeps its case, and a name may have any.
_PREFIXES = {
    r"(?i:giga)|G": 1e9,
    r"(?i:mega)|M": 1e6,
    r"(?i:kilo)|k": 1e3,
    r"(?i:hecto)|h": 1e2,
    r"(?i:de[ck]a)|da": 1e1,
    r"(?i:deci)|d": 1e-1,
    r"(?i:centi)|c": 1e-2,
    r"(?i:milli)|m": 1e-3,
    r"(?i:micro)|[u\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}]": 1e-6,
    r"(?i:nano)|n": 1e-9,
}
_METRIC: dict[str, _Unit | str] = {
    r"m|(?i:met(er|re)s?)": _Unit(1, (1, 0, 0, 0)),
    r"g|(?i:grams?)": _Unit(1e-3, (0, 1, 0, 0)),
    r"(?i:sec(ond)?s?)": "s",
    r"K|(?i:kelvins?)": _Unit(1, (0, 0, 0, 1)),
    r"[lL]|(?i:lit(er|re)s?)": "dm3",
    r"N|(?i:newtons?)": "kg m s-2",
    r"Pa|(?i:pascals?)": "N m-2",
    r"(?i:bars?)": "1e5 Pa",
    r"J|(?i:joules?)": "N m",
    r"cal|(?i:calories?)": "4.1868 J",
    r"W|(?i:watts?)": "J/s",
}
# These symbols take no prefix, so that `hs` is not a hundred seconds, nor `cd` a hundredth of a day.
_TIMES: dict[str, _Unit | str] = {
    r"s|(?i:sec(ond)?s?)": _Unit(1, (0, 0, 1, 0)),
    r"ms": "millisecond",
    r"[u\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}]s": "microsecond",
    r"ns": "nanosecond",
    r"(?i:min(ute)?s?)": "60 s",
    r"h|(?i:h(ou)?rs?)": "3600 s",
    r"d|(?i:days?)": "86400 s",
    r"(?i:weeks?)": "7 day",
    r"(?i:months?)": "year/12",
    r"yr|(?i:years?)": "31556925.9747 s",
    r"(?i:common_years?)": "365 day",
    r"(?i:julian_years?)": "365.25 day",
}
_OTHERS: dict[str, _Unit | str] = {
    r"degC": _Unit(1, (0, 0, 0, 1), 273.15),
    r"degF": _Unit(1 / 1.8, (0, 0, 0, 1), 459.67 / 1.8),
    r"degR": "K/1.8",
    r"(?i:microns?)": "um",
    r"in|(?i:inch(es)?)": "0.0254 m",
    r"ft|(?i:foot|feet)": "0.3048 m",
    r"yd|(?i:yards?)": "0.9144 m",
    r"mi|(?i:miles?)": "1609.344 m",
    r"(?i:nmiles?|nautical_miles?)": "1852 m",
    r"kts?|(?i:knots?)": "nmile/h",
    r"t|(?i:tonnes?)": "1000 kg",
    r"lb|(?i:pounds?)": "0.45359237 kg",
    r"gp|(?i:geopotential|gravity)": "9.80665 m s-2",
    r"kgf": "kg gravity",
    r"lbf": "lb gravity",
    r"(?i:dynes?)": "1e-5 N",
    r"(?i:ergs?)": "1e-7 J",
    r"atm|(?i:(standard_)?atmospheres?)": "101325 Pa",
    r"psi": "lbf in-2",
    r"Hg": "13595.1 gravity kg m-3",
    r"(?i:(mm|millimeters?)_?hg|torrs?)": "mm Hg",
    r"cm_?Hg": "cm Hg",
    r"(?i:in(ch(es)?)?_?hg)": "in Hg",
    r"%|(?i:percent)": "0.01",
    r"ppmv?": "1e-6",
    r"ppbv?": "1e-9",
    r"pptv?": "1e-12",
    r"(?i:rad(ians?)?)": "1",
    r"°|(?i:degrees?(_?(north|east|true|[net]))?)": _Unit(math.pi / 180),
}

_LETTER = r"[A-Za-z_%°\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}]"
_DEGREES = r"(deg(ree)?s?\.?[ _]?|°)"
# What producers write, in any case. UDUNITS would take `mb` for millibarns, and `C` for coulombs.
_SPELLINGS = {
    r"mb|mbars?|hpa": "hPa",
    r"pa": "Pa",
    r"mm": "mm",
    r"kg": "kg",
    r"gpm|geopotential met(er|re)s?|m of water( equivalent)?": "m",
    r"gpdam|gpdm": "dam",
    rf"^k ?@ ?273\.15$|{_DEGREES}?c(elsius)?|\N{{DEGREE CELSIUS}}": "degC",
    rf"{_DEGREES}?k(elvins?)?": "K",
    rf"{_DEGREES}?f(ahrenheit)?|\N{{DEGREE FAHRENHEIT}}": "degF",
    rf"{_DEGREES}r(ankine)?": "degR",
}
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+(?![0-9])")
_SUPERSCRIPTS = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")

_DECIMAL = r"[0-9]+(?:\.[0-9]+)?"
_TIME = "|".join(_TIMES)
# The lookbehind leaves `1/24 day` a fraction of a day.
_PERIOD_AFTER_SLASH = re.compile(rf"(?<=/)(?<!^1/)({_DECIMAL})[ -]?({_TIME})(?=$|[ */)])")
_PERIOD_INVERTED = re.compile(rf"(?<=[ .*(])({_DECIMAL})-?({_TIME})(?=\^?-1)")

_NUMBER = re.compile(r"10(?:\^|(?=[+-]))(?P<tens>[+-]?[0-9]+)|(?:[0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_WORD = re.compile(f"{_LETTER}+")
_EXPONENT = re.compile(r"\^?([+-]?[0-9]+)")
_OPERATOR = re.compile(rf"[ *./]|-(?={_LETTER})|")
_OPENING, _CLOSING = re.compile(r"\("), re.compile(r"\)")


def _respelled(text: str) -> str:
    """The same unit with one sign for each operation, our words for theirs, and periods in brackets."""
    text = _RAISED.sub(lambda raised: f"^{raised[0].translate(_SUPERSCRIPTS)}", text)
    text = " ".join(text.split()).replace("**", "^").replace("\N{MIDDLE DOT}", "*")
    text = re.sub(r" ?([*/]) ?", r"\1", re.sub("(?i) per ", "/", text))
    for form, word in _SPELLINGS.items():
        text = re.sub(f"(?<!{_LETTER})(?i:{form})(?!{_LETTER})", word, text)
    return _PERIOD_INVERTED.sub(r"(\1 \2)", _PERIOD_AFTER_SLASH.sub(r"(\1 \2)", text))


def _parse(text: str) -> _Unit:
    parser = _Parser(text)
    unit = parser.product()
    if parser.rest:
        raise ValueError("A bracket closes that was never opened.")
    return unit


class _Parser:
    """Reads from left to right, so a slash divides by one term only."""

    def __init__(self, text: str) -> None:
        self.rest = text

    def product(self) -> _Unit:
        unit = self._scaled() if _NUMBER.match(self.rest) else self._power()
        while not self._at_end():
            operator = self._need(_OPERATOR)[0]
            term = self._later_number(operator) if _NUMBER.match(self.rest) else self._power()
            unit = unit.times(term.to_the(-1) if operator == "/" else term)
        return unit

    def _scaled(self) -> _Unit:
        """A leading number or fraction, and the unit that follows it, as in `0.1 mm` and `1/10 mm`."""
        number = self._number()
        if self.rest.startswith("/") and _NUMBER.match(self.rest, 1):
            self._need(_OPERATOR)
            number = number.times(self._number().to_the(-1))
        if self._at_end() or self.rest.startswith("/"):
            return number
        self._need(_OPERATOR)
        unit = self._power()
        if unit.powers == (0, 0, -1, 0):
            raise ValueError("`3 h-1` may be three an hour, or one in three hours.")
        return number.times(unit)

    def _later_number(self, operator: str) -> _Unit:
        """A factor such as that of `mm/10`. In `mm 3 h-1` it may belong to the unit after it."""
        may_be_exponent = operator == " " and re.match(r"(?!1/)[0-9]+($|[/)])", self.rest)
        number = self._number()
        if operator in ("", ".") or may_be_exponent or not (self._at_end() or self.rest.startswith("/")):
            raise ValueError("It is unclear what the number applies to.")
        return number

    def _number(self) -> _Unit:
        match = self._need(_NUMBER)
        return _Unit(float(f"1e{match['tens']}" if match["tens"] else match[0]))

    def _power(self) -> _Unit:
        if self._take(_OPENING):
            unit = self.product()
            self._need(_CLOSING)
        else:
            unit = _named(self._need(_WORD)[0])
        exponent = self._take(_EXPONENT)
        return unit.to_the(int(exponent[1])) if exponent else unit

    def _at_end(self) -> bool:
        return not self.rest or self.rest.startswith(")")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.rest):
            self.rest = self.rest[match.end() :]
        return match

    def _need(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if match := self._take(pattern):
            return match
        raise ValueError(f"`{self.rest}` is not part of a unit.")


@lru_cache(maxsize=256)
def _named(word: str) -> _Unit:
    if unit := _defined(word, _TIMES | _METRIC | _OTHERS):
        return unit
    for form, factor in _PREFIXES.items():
        if (prefix := re.match(form, word)) and (unit := _defined(word[prefix.end() :], _METRIC)):
            return _Unit(factor).times(unit)
    raise ValueError(f"`{word}` is not a unit.")


def _defined(word: str, table: dict[str, _Unit | str]) -> _Unit | None:
    found = next((unit for form, unit in table.items() if re.fullmatch(form, word)), None)
    return _parse(found) if isinstance(found, str) else found
