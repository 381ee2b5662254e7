"""What a composite shows, in the words of Europe's Tables 1 and 2."""

import numpy as np

_FAINT = 0.6
_RIVAL = 0.5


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
