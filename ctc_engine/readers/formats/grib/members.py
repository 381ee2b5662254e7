"""A message's number in its ensemble."""

from ctc_engine.readers.formats.grib.messages import Message
from ctc_engine.readers.formats.grib.products import has_ncep_extension

_NEGATIVE = 1000
"""Added to the number of a pair's negative half. No other message is needed: it may be in another file."""
_CONTROL, _NEGATIVELY_PERTURBED = 1, 2


def member(message: Message) -> int | None:
    if message.text("dataType") == "cf":
        return 0
    if message.integer("edition") == 1 and has_ncep_extension(message):
        kind, number = message.integer("type"), message.integer("identificationNumber")
        return 0 if kind == _CONTROL else number + _NEGATIVE * (kind == _NEGATIVELY_PERTURBED)
    number = message.integer("number")
    # MARS files members by number alone, so there the halves of a pair never share one.
    if message.integer("typeOfEnsembleForecast") == _NEGATIVELY_PERTURBED and not message.has("marsClass"):
        return number + _NEGATIVE
    # ECMWF gives the number 0 to fields of no ensemble too.
    return number if number or message.integer("numberOfForecastsInEnsemble") else None


def sibling(known: int, number: int) -> int:
    """The member whose message differs from that of a `known` one only in its one-octet number."""
    return known // _NEGATIVE * _NEGATIVE + number
