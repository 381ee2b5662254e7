"""Colours that stay apart for readers with red-green colour blindness."""

from functools import cache
from itertools import product

import numpy as np
from matplotlib.colors import to_rgb, to_rgba_array

from ctc_engine.classification.classification import Classification

BLUE, ORANGE = "#0072B2", "#E69F00"
GREY = "#B4B4B4"
"""Kept for "No regime"."""
_OKABE_ITO = [BLUE, ORANGE, "#009E73", "#D55E00", "#56B4E9", "#F0E442", "#CC79A7", "#222222"]

# Normal sight, protanopia and deuteranopia (Viénot, Brettel and Mollon), on linear RGB.
_SIGHTS = np.array(
    [
        np.eye(3),
        [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.0040, -0.0040, 1]],
        [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
    ]
)
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@cache
def distinct(count: int) -> np.ndarray:
    """Okabe and Ito's colours, then each time the one farthest from all before and from white and grey."""
    candidates = np.array(list(product(np.linspace(0.1, 0.95, 12), repeat=3)))
    candidates = candidates[np.ptp(candidates, axis=1) < 0.7]
    chosen = list(to_rgba_array(["white", GREY, *_OKABE_ITO])[:, :3])
    nearest = differences(candidates, np.array(chosen)).min(axis=1)
    while len(chosen) < count + 2:
        chosen.append(candidates[nearest.argmax()])
        nearest = np.minimum(nearest, differences(candidates, chosen[-1][None])[:, 0])
    return np.array(chosen[2 : count + 2])


def type_colours(classification: Classification, only: str | None = None) -> np.ndarray:
    """Each type's own colour, or `only` one for them all. Either way, "No regime" is grey."""
    count = len(classification.types)
    colours = to_rgba_array([only] * count)[:, :3] if only else distinct(count).copy()
    if number := classification.model.no_regime:
        colours[number - 1] = to_rgb(GREY)
    return colours


def differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Oklab distance between each pair of sRGB colours, to the sight that finds it least."""
    a, b = (np.cbrt((_CONES @ _SIGHTS) @ (rgb**2.2).T).swapaxes(1, 2) @ _OKLAB.T for rgb in (first, second))
    return np.linalg.norm(a[:, :, None] - b[:, None], axis=3).min(axis=0)


def ink(background: np.ndarray) -> str:
    """The colour for text on this one."""
    return "white" if np.dot(background[:3], [0.3, 0.59, 0.11]) < 0.5 else "black"
