"""Maps beside plain matplotlib, and the table of life cycles beside pandas. The records are synthetic."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

import ctc_engine as ctc
from benchmarks.measure import quickest, table
from ctc_engine import synthetic
from ctc_engine.plots import render


def run(sizes: tuple[tuple[int, float], ...] = ((3652, 2.5), (14_610, 1))) -> None:
    """Each size is a record's days and its grid step."""
    rows = (
        (work, f"{days:,} days at {step:g}°", theirs, ours, f"{theirs / ours:.1f}x")
        for days, step in sizes
        for work, theirs, ours in _times(days, step)
    )
    title = "Seconds. The script's maps have no projection and no coasts."
    table(title, ["Work", "Record", "Script", "ctc", "Ratio"], rows)


def _times(days: int, step: float) -> Iterator[tuple[str, float, float]]:
    maps = synthetic.pressure(days=days, step=step)
    fitted = ctc.fit(maps, "kmeans", k=8, restarts=2, preprocessing={"pca": 8}, regimes={})
    for format in "png", "pdf":
        theirs = quickest(partial(_plain_maps, fitted.composites(), format))[1]
        ours = quickest(partial(_our_maps, fitted, format))[1]
        yield f"Nine composites as {format.upper()}", theirs, ours
    expected, theirs = quickest(partial(_plain_life_cycles, fitted.catalogue.filter(regex=r"^\d+$")))
    found, ours = quickest(fitted.life_cycles)
    assert sorted(found.peak) == sorted(expected.peak)
    yield "Life cycles", theirs, ours


def _our_maps(fitted: ctc.Fitted, format: str) -> bytes:
    return render(fitted.plot(), format)


def _plain_maps(maps: xr.Dataset, format: str) -> None:
    figure, reach = Figure((11, 8), layout="constrained"), float(abs(maps["anomaly"]).max())
    panels, levels = figure.subplots(3, 3, sharex=True, sharey=True), [reach * n / 8 for n in range(-8, 9)]
    for axes, mean, anomaly in zip(panels.flat, maps["mean"], maps["anomaly"], strict=True):
        shaded = axes.contourf(maps.lon, maps.lat, anomaly, levels, cmap="RdBu_r")
        axes.clabel(axes.contour(maps.lon, maps.lat, mean, range(940, 1080, 4), colors="k"))
        axes.set_title(str(mean["name"].item()))
    figure.colorbar(shaded, ax=panels)
    figure.savefig(BytesIO(), format=format, dpi=200)


def _plain_life_cycles(indices: pd.DataFrame) -> pd.DataFrame:
    found = []
    for type, index in indices.items():
        above = pd.DataFrame({"index": index, "date": index.index, "run": (index <= 1).cumsum()})[index > 1]
        runs = above.groupby("run").agg(
            onset=("date", "first"),
            maximum=("index", "idxmax"),
            decay=("date", "last"),
            days=("index", "size"),
            peak=("index", "max"),
        )
        found.append(runs[runs.days >= 5].assign(type=type))
    return pd.concat(found).sort_values("onset")
