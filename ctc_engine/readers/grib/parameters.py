"""What a message measures, and the variables that a file's messages make."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ctc_engine.readers.grib.messages import Message
from ctc_engine.readers.maps import Variable

_STATISTICS = {"instant": "point", "accum": "sum", "avg": "mean", "max": "maximum", "min": "minimum"}
_HECTOPASCALS = {"isobaricInhPa": 1, "isobaricInPa": 0.01}
_ALOFT = {"z", "gh", "t"}
"""Names that mean a pressure level. At the surface, `z` is the height of the ground."""
_SUMMARY_TYPES = {"em", "es", "ep", "cm", "cs", "taem", "taes", "efi", "sot", "pb", "pd", "ses"}
_SUMMARY_KEYS = ("derivedForecast", "probabilityType", "percentileValue", "quantileValue")
_PLAIN_TEMPLATES = {0, 1, 2, 8, 11, 12, 60, 61}
_CODES = {
    1: ("table2Version", "indicatorOfParameter", "indicatorOfTypeOfLevel", "level", "timeRangeIndicator"),
    2: (
        "discipline",
        "parameterCategory",
        "parameterNumber",
        "tablesVersion",
        "typeOfFirstFixedSurface",
        "scaleFactorOfFirstFixedSurface",
        "scaledValueOfFirstFixedSurface",
        "typeOfSecondFixedSurface",
        "scaledValueOfSecondFixedSurface",
        "typeOfStatisticalProcessing",
        "lengthOfTimeRange",
        "typeOfGeneratingProcess",
    ),
}


class Parameter(NamedTuple):
    name: str
    standard_name: str
    long_name: str
    units: str
    statistic: str
    surface: str
    """Where it is, such as `surface` or `hybrid_137`. Empty on a pressure level."""
    level: float | None
    is_summary: bool
    """Whether it is a statistic of an ensemble, such as the mean or the spread."""


class Parameters:
    """Looks each set of codes up once, as ecCodes takes longer to name a field than to decode it."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Parameter] = {}

    def of(self, message: Message) -> Parameter:
        edition, template = message.integer("edition"), message.integer("productDefinitionTemplateNumber")
        if edition not in _CODES or (edition == 2 and template not in _PLAIN_TEMPLATES):
            return _look_up(message)
        codes = template, _is_summary(message), *map(message.integer, ("centre", *_CODES[edition]))
        if codes not in self._known:
            self._known[codes] = _look_up(message)
        return self._known[codes]


def _look_up(message: Message) -> Parameter:
    codes = _CODES[1][:2] if message.integer("edition") == 1 else _CODES[2][:3]
    name = message.text("cfVarName") or message.text("shortName")
    name = name or "param_" + "_".join(str(message.integer(key)) for key in codes)
    step = message.text("stepType")
    # ECMWF's GRIB 1 stamps a total since the start of the run as an instant.
    if step == "instant" and message.text("stepTypeForConversion") == "accum":
        step = "accum"
    return Parameter(
        name,
        message.text("cfName"),
        message.text("name"),
        message.text("units"),
        _STATISTICS.get(step, step),
        *_height(message, name),
        _is_summary(message),
    )


def _height(message: Message, name: str) -> tuple[str, float | None]:
    kind, level = message.text("typeOfLevel"), message.real("level") if message.has("level") else 0
    if kind in _HECTOPASCALS:
        if message.integer("edition") == 1:
            return "", level * _HECTOPASCALS[kind]
        # `level` drops the half of 962.5 hPa.
        scale = 10 ** (message.integer("scaleFactorOfFirstFixedSurface") + 2)
        return "", message.integer("scaledValueOfFirstFixedSurface") / scale
    # GRIB 1 puts these at the surface, and a record may change edition.
    if kind == "meanSea" or (kind == "heightAboveGround" and f"{level:g}" in name):
        return "surface", None
    kind = kind or f"level{message.integer('levelType')}"
    ends = (message.real("topLevel"), message.real("bottomLevel")) if kind.endswith("Layer") else (level,)
    return "_".join([kind, *(f"{end:g}" for end in ends if any(ends))]), None


def _is_summary(message: Message) -> bool:
    return message.text("dataType") in _SUMMARY_TYPES or any(map(message.has, _SUMMARY_KEYS))


def variables(held: Collection[Parameter]) -> dict[Variable, list[Parameter]]:
    """One variable for all the pressure levels of a parameter, and one for each other surface."""
    groups: dict[tuple[str, ...], list[Parameter]] = defaultdict(list)
    for parameter in held:
        groups[parameter.name, *_qualifiers(parameter, held)].append(parameter)
    found = {}
    for (name, *qualifiers), group in groups.items():
        first = group[0]
        variable = Variable(
            name="_".join([name, *qualifiers]),
            standard_name="" if qualifiers else first.standard_name,
            long_name=", ".join([first.long_name, *qualifiers]),
            units=first.units,
            statistic=first.statistic,
            levels=tuple(sorted({parameter.level for parameter in group if parameter.level is not None})),
        )
        found[variable] = group
    return found


def _qualifiers(parameter: Parameter, held: Collection[Parameter]) -> list[str]:
    """What tells a parameter from its namesakes. Pressure levels and instants keep the plain name."""
    namesakes = [p for p in held if (p.name, p.is_summary) == (parameter.name, parameter.is_summary)]
    beside = [p for p in namesakes if p.surface == parameter.surface]
    qualifiers = []
    if parameter.surface and (parameter.name in _ALOFT or len(beside) < len(namesakes)):
        qualifiers.append(parameter.surface)
    if parameter.statistic != "point" and len({p.statistic for p in beside}) > 1:
        qualifiers.append(parameter.statistic)
    if len({p.units for p in beside if p.statistic == parameter.statistic}) > 1:
        qualifiers.append(parameter.units.replace(" ", ""))
    if parameter.is_summary:
        qualifiers.append("ensemble_statistic")
    return qualifiers
