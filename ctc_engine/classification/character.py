"""What a type shows, in the words of Europe's Tables 1 and 2."""

from collections.abc import Sequence

import numpy as np

from ctc_engine.preprocessing.preparation import Normals

_KINDS = {"C": "cyclonic", "A": "anticyclonic", "I": "high-low combination", "": "high-low combination"}
_WINDS = "N", "NE", "E", "SE", "S", "SW", "W", "NW"
_LAMB = {kind + wind: words for kind, words in _KINDS.items() for wind in _WINDS}
_LAMB |= {"C": "cyclonic", "A": "anticyclonic", "U": "smooth"}
_FAINT = 0.6
_RIVAL = 0.5


def by_name(names: Sequence[str]) -> dict[str, str]:
    """What each name says, if all are Lamb's. They describe the map itself, which its anomaly may belie."""
    return _LAMB if set(names) <= set(_LAMB) else {}


def character(anomaly: np.ndarray, weights: np.ndarray, typical: float) -> str:
    """Judge a composite's departure from the mean map, against a day's `typical` departure.

    The high is the value that a tenth of the area exceeds, and the low likewise. The composite is smooth if
    both are faint, a combination if the weaker rivals the stronger, and otherwise named for the stronger.
    """
    used = weights > 0
    low, high = np.quantile(anomaly[used], [0.1, 0.9], weights=weights[used], method="inverted_cdf")
    weaker, stronger = sorted([-low, high])
    if stronger < _FAINT * typical:
        return "smooth"
    if weaker >= _RIVAL * stronger:
        return "high-low combination"
    return "anticyclonic" if high > -low else "cyclonic"


def of_centroid(main: Normals, centroid: np.ndarray, typical: float) -> str | None:
    if main.quantity.name not in ("sea_level_pressure", "geopotential_height"):
        return None
    anomaly = centroid[: len(main.weights)] / np.where(main.weights > 0, main.scale, 1)
    return character(anomaly, main.weights, typical)
