"""Synthetic records whose truth is known, on which a study's conclusions are scored. None is real weather."""

import numpy as np
import xarray as xr
from scipy.ndimage import gaussian_filter
from scipy.signal import lfilter

_SHAPE = 7, 8


def smooth(random: np.random.Generator, count: int, scale: float = 1.3) -> np.ndarray:
    """Independent maps, with a mean square of one."""
    maps = gaussian_filter(random.standard_normal((count, *_SHAPE)), (0, scale, scale))
    return maps / maps.std()


def red(random: np.random.Generator, days: int, memory: float = 0.7, scale: float = 1.3) -> np.ndarray:
    maps = lfilter([1], [1, -memory], smooth(random, days, scale), axis=0)
    return maps / maps.std()


def spells(random: np.random.Generator, days: int, shares: np.ndarray) -> np.ndarray:
    """Each day's regime, in spells of five days on average."""
    return random.choice(len(shares), days, p=shares / shares.sum()).repeat(random.geometric(0.2, days))[
        :days
    ]


def as_pressure(maps: np.ndarray) -> xr.DataArray:
    """From 1 December, so that 365 days are one of a study's years."""
    coords = {
        "time": (np.datetime64("2000-12-01") + np.arange(len(maps))).astype("datetime64[s]"),
        "lat": ("lat", 40 + 2.5 * np.arange(_SHAPE[0]), {"units": "degrees_north"}),
        "lon": ("lon", 2.5 * np.arange(_SHAPE[1]), {"units": "degrees_east"}),
    }
    return xr.DataArray((1013 + maps).astype("f4"), coords, name="msl", attrs={"units": "hPa"})
