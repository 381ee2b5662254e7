"""Small synthetic fields, and plain float64 preparation to check the engine's against."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from sklearn.metrics import adjusted_rand_score

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classify import classify
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import Quantity

PRESSURE = Quantity(name="sea_level_pressure", units="hPa")
EVERY_METHOD = [
    {"name": "pct", "k": 6, "rotation": "oblimin"},
    {"name": "ward", "k": 6},
    {"name": "kmeans", "k": 6, "restarts": 6},
    {"name": "som", "rows": 2, "cols": 3, "restarts": 3, "epochs": 2, "learning_rate": (0.05, 0.5)},
    {"name": "pct_kmeans", "k": 6, "restarts": 3},
    {"name": "som_kmeans", "rows": 3, "cols": 3, "k": 4, "restarts": 1, "epochs": 2},
    {"name": "sandra", "k": 6, "restarts": 2, "sweeps": 20},
    {"name": "kmedoids", "k": 6, "restarts": 2},
    {"name": "jenkinson", "centre": {"lat": 51, "lon": -5}},
    {"name": "gwt", "k": 26},
    {"name": "lund", "k": 6},
    {"name": "kirchhofer", "k": 6},
    {"name": "pxe", "k": 6},
    {"name": "random", "k": 6},
    {"name": "gmm", "k": 3, "restarts": 1},
    {"name": "litynski", "k": 18},
    {"name": "kruizinga", "k": 9},
    {"name": "average_linkage", "k": 6},
    {"name": "complete_linkage", "k": 6},
]


def field_of(maps, start="2001-01-01", quantity=PRESSURE):
    days, rows, cols = maps.shape
    dates = pd.date_range(start, periods=days).strftime("%Y%m%d").astype("i4").to_numpy()
    grid = Grid(np.linspace(30, 70, rows), np.linspace(-20, 30, cols))
    return Field(maps.reshape(days, -1).astype("f4"), dates, "standard", grid, quantity, "msl")


def part_of(field, rows):
    return replace(field, values=field.values[rows].copy(), dates=field.dates[rows], span=None)


def mirrored(field):
    """Reflected in the equator."""
    maps = field.values.reshape(-1, *field.grid.shape)[:, ::-1]
    return replace(
        field, values=maps.reshape(len(maps), -1).copy(), grid=Grid(-field.grid.lat[::-1], field.grid.lon)
    )


def noise(days, rows, cols, smoothing=0.0, seed=0):
    """White noise, or with `smoothing` a large-scale pattern under a little roughness."""
    random = np.random.default_rng(seed)
    maps = random.standard_normal((days, rows, cols))
    if smoothing:
        maps = gaussian_filter(maps, (0.7, smoothing, smoothing))
        maps = maps / maps.std() + 0.02 * random.standard_normal(maps.shape)
    return field_of(1013 + 8 * maps)


def grainy(share, days=700):
    """A smooth field with this share of its variance in white noise."""
    smooth, white = (noise(days, 50, 70, *how).values - 1013 for how in [(6, 0), (0, 1)])
    return field_of(1013 + (np.sqrt(1 - share) * smooth + np.sqrt(share) * white).reshape(days, 50, 70))


def anomalies(field, weighted=False):
    """Scaled so that a Euclidean distance is a weighted root mean square."""
    values = field.values.astype("f8")
    weights = np.repeat(np.cos(np.radians(field.grid.lat)), len(field.grid.lon)) ** weighted
    return (values - values.mean(axis=0)) * np.sqrt(weights / weights.sum())


def without_annual_cycle(values, dates, harmonics=3):
    """Each column less its least-squares harmonics, fitted on the days that it has."""
    time = pd.to_datetime(dates.astype(str))
    angles = 2 * np.pi * ((time.day_of_year - 0.5) / (365 + time.is_leap_year)).to_numpy()
    waves = [wave(n * angles) for n in range(1, harmonics + 1) for wave in (np.cos, np.sin)]
    terms = np.column_stack([np.ones(len(time)), *waves])

    def residual(column):
        known = ~np.isnan(column)
        return column - terms @ np.linalg.lstsq(terms[known], column[known])[0]

    return np.apply_along_axis(residual, 0, np.asarray(values, "f8"))


def run(field, name, *, selection=None, preprocessing=None, seed=0, **method):
    """Classify, without area weights unless they are asked for."""
    spec = ClassificationSpec(
        selection=selection or {},
        preprocessing={"area_weight": False} | (preprocessing or {}),
        method={"name": name, **method},
        seed=seed,
    )
    return classify(field, spec)


def names_of(found, catalogue=None):
    return np.array([info.name for info in found.types])[(catalogue or found.catalogue).types - 1]


def same_partition(first, second):
    return adjusted_rand_score(first, second) == 1


def catalogue_of(types, dates, calendar="standard"):
    nothing = np.zeros(len(types), bool)
    return Catalogue(np.array(dates), calendar, np.array(types), nothing * 1.0, nothing * 1, nothing, nothing)
