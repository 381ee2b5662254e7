"""What a message measures, and the variables that a file's messages make."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ctc_engine.readers.formats.grib import levels, names, periods, products
from ctc_engine.readers.formats.grib.messages import Message
from ctc_engine.readers.maps import Variable

_ALOFT = re.compile(r"((avg|max|min)_)?(z|gh|t)", re.I)
"""Names that mean a pressure level. At the surface, `z` is the height of the ground."""
_KEYS = {
    1: ("indicatorOfTypeOfLevel", "topLevel", "bottomLevel", "timeRangeIndicator"),
    2: (
        "productDefinitionTemplateNumber",
        "tablesVersion",
        "localTablesVersion",
        "typeOfFirstFixedSurface",
        "scaleFactorOfFirstFixedSurface",
        "scaledValueOfFirstFixedSurface",
        "typeOfSecondFixedSurface",
        "scaleFactorOfSecondFixedSurface",
        "scaledValueOfSecondFixedSurface",
        "typeOfStatisticalProcessing",
        "lengthOfTimeRange",
        "typeOfGeneratingProcess",
    ),
}
"""With its codes and its centre, these settle a plain message's parameter."""


class Parameter(NamedTuple):
    name: str
    standard_name: str
    long_name: str
    units: str
    statistic: str = ""
    surface: str = ""
    """Where it is, such as `surface` or `hybrid_137`. Empty on a pressure level."""
    level: float | None = None
    product: str = ""
    """What was made from it, if it is not the parameter itself."""

    @property
    def is_refused(self) -> bool:
        return products.is_refused(self.product)


class Parameters:
    """Looks each set of codes up once, as ecCodes takes longer to name a field than to decode it."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Parameter] = {}

    def of(self, message: Message, codes: tuple[int, ...]) -> Parameter:
        if not message.has("levelType") and not message.is_parsed:
            return Parameter(*names.coded(codes), product=products.UNPARSED)
        edition, product = message.integer("edition"), products.product(message)
        if product or (edition == 2 and not products.is_plain(message)):
            return _look_up(message, codes, product)
        start = message.integer("P1" if edition == 1 else "forecastTime")
        stated = map(message.integer, ("centre", "subCentre", *_KEYS[edition]))
        key = codes, bool(start), edition == 1 and start == message.integer("P2"), *stated
        if key not in self._known:
            self._known[key] = _look_up(message, codes, product)
        return self._known[key]


def _look_up(message: Message, codes: tuple[int, ...], product: str) -> Parameter:
    level = levels.level(message)
    called = names.names(message, codes, level.metres, level.at_sea_level)
    statistic = ""
    if not products.is_refused(product) and not (statistic := periods.statistic(message, called)):
        product = "time_statistic"
    if product == products.ANOMALY and "anomal" in called.long_name.lower():
        product = ""
    return Parameter(*called, statistic, level.surface(called.name), level.hectopascals, product)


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
            long_name=", ".join(filter(None, [first.long_name, *qualifiers, "not read" * first.is_refused])),
            units=first.units,
            statistic=first.statistic,
            levels=tuple(sorted({parameter.level for parameter in group if parameter.level is not None})),
            aloft=f"the level `{first.surface}`" if _is_aloft(first) else "",
            is_derived=bool(first.product),
        )
        found[variable] = group
    return found


def _is_aloft(parameter: Parameter) -> bool:
    return bool(_ALOFT.fullmatch(parameter.name)) and parameter.surface not in ("", "surface")


def _qualifiers(parameter: Parameter, held: Collection[Parameter]) -> list[str]:
    """What tells a parameter from its namesakes. Pressure levels and instants keep the plain name."""
    namesakes = [p for p in held if (p.name, p.product) == (parameter.name, parameter.product)]
    beside = [p for p in namesakes if p.surface == parameter.surface]
    qualifiers = []
    if parameter.surface and (_ALOFT.fullmatch(parameter.name) or len(beside) < len(namesakes)):
        qualifiers.append(parameter.surface)
    if parameter.statistic != "point" and len({p.statistic for p in beside}) > 1:
        qualifiers.append(parameter.statistic)
    if len({p.units for p in beside if p.statistic == parameter.statistic}) > 1:
        qualifiers.append(parameter.units.replace(" ", ""))
    if parameter.product:
        qualifiers.append(parameter.product)
    return qualifiers
