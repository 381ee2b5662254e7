"""Whether a message holds the weather itself, or something made from it that keeps the parameter's codes."""

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib.messages import Message

_PLAIN_TEMPLATES = {0, 1, 8, 11, 60, 61, 70, 71, 72, 73, 117, 118}
"""Analyses, forecasts and members, at an instant or over a time, raw or post-processed."""
ANOMALY, SUMMARY, UNPARSED = "anomaly", "ensemble_statistic", "unknown_template"

_SUBSTANCE_TEMPLATES = {
    *range(32, 35),
    *range(40, 51),
    *(57, 58, 67, 68),
    *range(76, 86),
    *(103, 104, 139, 140, 144, 145),
    *range(108, 112),
    *range(124, 128),
}
"""They add only which gas, aerosol, wavelength or wave period is meant."""
_ANOMALY_TEMPLATES = {105, 106, 128, 129}
_AREA_TEMPLATE = 15
_SUMMARY_TEMPLATES = {2, 3, 4, 5, 6, 9, 10, 12, 13, 14, 86, 87, 89, 90, 107, 112}
_TEMPLATES = {
    **dict.fromkeys(_PLAIN_TEMPLATES | _SUBSTANCE_TEMPLATES, ""),
    **dict.fromkeys([*_SUMMARY_TEMPLATES, *range(119, 124), *range(130, 139)], SUMMARY),
    **dict.fromkeys([7, *range(146, 152)], "error"),
    **dict.fromkeys([88, *range(92, 99)], "local_time"),
}
_PROCESSES = {
    **dict.fromkeys([0, 1, 2, 3, 4, 8, *range(11, 18), 19, 22, 255], ""),
    **dict.fromkeys([5, 10], SUMMARY),
    **dict.fromkeys([6, 7], "error"),
    **dict.fromkeys([18, 20, 21], "difference"),
    9: "climatology",
    23: ANOMALY,
}
_NCEP, _DWD = 7, 78
_PLAIN_LOCAL_PROCESSES = {_DWD: {*range(192, 199), 202, 203, 204, 205, 220}}
"""Calibrated, interpolated, smoothed and nudged fields."""
_TYPES = {
    **dict.fromkeys(["an", "ia", "oi", "3v", "4v", "pa", "or", "ga", "tpa", "af", "go", "sa", "ra"], ""),
    **dict.fromkeys(["fc", "cf", "pf", "cp", "fg", "fa", "bf", "if", "of", "sf", "cv", "si", "sfo"], ""),
    **dict.fromkeys(["fcmean", "fcmax", "fcmin", "gbf", "ssd", "gsd", "missing", ""], ""),
    # ecCodes gives a number where its table has no letters: unstated, experimental, machine-learned.
    **dict.fromkeys(["0", "255", "9", "10"], ""),
    **dict.fromkeys(["em", "es", "ep", "cm", "cs", "cr", "taem", "taes", "wem", "wes", "ses"], SUMMARY),
    **dict.fromkeys(["efi", "efic", "sot", "fp", "pb", "pd", "ed", "tu", "est", "emdn", "cpf"], SUMMARY),
    **dict.fromkeys(["ef", "ea", "me", "eme"], "error"),
    **dict.fromkeys(["4i", "icp"], "difference"),
    **dict.fromkeys(["cl", "cd", "hcmean"], "climatology"),
}
"""GRIB 2's types of data, and MARS's, which take their place."""

_ITSELF = "Give the analysis or forecast itself."
_CAUSES = {
    SUMMARY: "a statistic of an ensemble, such as the mean or the spread, which is no member. "
    "Leave it out, and give the members.",
    "error": f"an estimate of error. {_ITSELF}",
    "difference": f"an increment, or the difference of two fields. {_ITSELF}",
    "climatology": f"a climatology, and no day's weather. {_ITSELF}",
    "area_statistic": f"an extreme or a spread over the area around each point. {_ITSELF}",
    "local_time": "at one local time everywhere, and so at no one time in UTC. Give maps in UTC.",
    "nested_statistic": "a statistic of statistics, such as a monthly mean of daily maxima. "
    "Give daily or sub-daily maps.",
    UNPARSED: "coded with a template that ecCodes does not have, or is damaged. "
    "Ask its producer for the WMO's templates, or for NetCDF.",
    "time_statistic": "a statistic over time that is not known to be a mean, a total or an extreme. "
    "Give one of those, or instants.",
}


def product(message: Message) -> str:
    """A word for what was made from the parameter. It is empty for the parameter itself."""
    kind = message.text("dataType")
    found = [_TYPES.get(kind, f"data_type_{kind}")]
    if message.integer("edition") == 2:
        found += [_by_template(message), _by_process(message)]
        found += ["nested_statistic"] * (message.integer("numberOfTimeRanges", 1) != 1)
    elif has_ncep_extension(message):
        is_member = message.integer("type") in (1, 2, 3) and message.integer("productIdentifier") == 1
        found += [SUMMARY] * (not is_member or bool(message.integer("probabilityType")))
    elif message.has("probabilityType") or message.has("forecastProbabilityNumber"):
        found += [SUMMARY]
    return next(filter(is_refused, found), max(found))


def is_plain(message: Message) -> bool:
    """Whether a GRIB 2 template adds nothing to the parameter's codes and level."""
    return message.integer("productDefinitionTemplateNumber") in _PLAIN_TEMPLATES


def is_refused(word: str) -> bool:
    return word not in ("", ANOMALY)


def refusal(name: str, word: str) -> InputError:
    unknown = f"of GRIB's {word.replace('_', ' ')}, which is not understood. {_ITSELF}"
    return InputError("no_variable", f"Its `{name}` is {_CAUSES.get(word, unknown)}")


def has_ncep_extension(message: Message) -> bool:
    """Whether a GRIB 1 message says in NCEP's way what it is to an ensemble."""
    return message.integer("centre") == _NCEP and message.has("productIdentifier")


def _by_template(message: Message) -> str:
    template = message.integer("productDefinitionTemplateNumber")
    if template == _AREA_TEMPLATE:
        # A mean of the nearest points is how interpolation is coded.
        return "area_statistic" if message.integer("statisticalProcess") else ""
    if template in _ANOMALY_TEMPLATES and not message.integer("typeOfRelationToReferenceDataset"):
        return ANOMALY
    return _TEMPLATES.get(template, f"product_template_{template}")


def _by_process(message: Message) -> str:
    process = message.integer("typeOfGeneratingProcess")
    if process not in _PROCESSES and process in _PLAIN_LOCAL_PROCESSES.get(message.integer("centre"), ()):
        return ""
    return _PROCESSES.get(process, f"generating_process_{process}")
