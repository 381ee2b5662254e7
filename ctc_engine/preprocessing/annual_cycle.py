"""The annual cycle, as a mean and up to three harmonics of the year."""

import numpy as np

from ctc_engine.data import dates
from ctc_engine.specs.dataset import Quantity

HARMONICS = 3
SAME_SEASON = 15
"""Days of the year within which the climate counts as the same."""
TWO_SEASONS = 180
"""The days that a mean needs, for its weather not to be taken for the climate."""
_ALL_FIXED, _ONE_FIXED = 0.3, 0.15
"""How much the weakest mix of harmonics must vary over the days, beside the strongest, to be fixed by them.

So ten months fix three harmonics, nine two, a season one, and a month only a slope.
"""


def is_thermal(quantity: Quantity) -> bool:
    """Whether its annual cycle is warming and cooling, and so no circulation. Only pressure's is not."""
    return quantity.name != "sea_level_pressure"


def has_months_twice(reference: np.ndarray, days: np.ndarray) -> bool:
    """Whether the reference dates hold each of the days' months in two years, as an annual cycle needs."""
    years = np.bincount(np.unique(reference // 100) % 100, minlength=13)
    return years[dates.months(days)].min() >= 2


def terms(days: np.ndarray, calendar: str, harmonics: int = HARMONICS) -> np.ndarray:
    """Days by terms: a constant, the cosines, and the sines."""
    if not harmonics:
        return np.ones((len(days), 1))
    angles = 2 * np.pi * dates.year_fraction(days, calendar)[:, None] * np.arange(1, harmonics + 1)
    return np.column_stack([np.ones(len(days)), np.cos(angles), np.sin(angles)])


def fitting(terms: np.ndarray) -> np.ndarray:
    """The days' weights in each term's least-squares coefficient. Terms that they cannot fix get none."""
    weights, harmonics = np.zeros(terms.shape), terms.shape[1] // 2
    means = terms.mean(axis=0)
    for count in range(harmonics, 0, -1):
        used = np.r_[1 : 1 + count, 1 + harmonics : 1 + harmonics + count]
        centred = (terms - means)[:, used]
        if count == 1 or np.linalg.matrix_rank(centred, rtol=_ALL_FIXED) == len(used):
            weights[:, used] = np.linalg.pinv(centred, rtol=_ONE_FIXED).T
            break
    weights[:, 0] = 1 / len(terms) - weights @ means
    return weights


def anomalies(values: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Days by series, each less its own fit on the days that it has."""
    basis, present = fitting(terms) * len(terms), ~np.isnan(values)
    products = (basis[:, :, None] * basis[:, None]).reshape(len(basis), -1)
    gram = (present.T @ products).reshape(-1, basis.shape[1], basis.shape[1])
    sums = np.where(present, values, 0).T @ basis
    coefficients = np.linalg.pinv(gram, rtol=1e-10, hermitian=True) @ sums[:, :, None]
    return values - basis @ coefficients[:, :, 0].T


def near(first: np.ndarray, second: np.ndarray, *, days: float = SAME_SEASON) -> np.ndarray:
    """Whether each of the first times of year lies within so many days of each of the second."""
    return np.abs((first[:, None] - second + 0.5) % 1 - 0.5) <= (days + 0.5) / 365.25
