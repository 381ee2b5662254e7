"""A small synthetic record for daily operation, and pieces and forecasts made of it."""

import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from ctc_engine.synthetic import pressure
from tests.servers import ROOT
from tests.service import WARD

WEATHER = pressure("2001-01-01", 420, step=5)
YEAR = slice(None, "2001-12-31")


def documented(page, heading):
    """The first shell script below a heading in the docs."""
    return re.search(rf"# {heading}\n.*?```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def content(maps):
    return bytes(maps.to_netcdf())


def upload(service, maps):
    return service.upload(content(maps))


def fit(service, **spec):
    """A new classification of the first year."""
    dataset = service.compute("datasets", files=[upload(service, WEATHER.sel(time=YEAR))])
    return service.compute("classifications", dataset=dataset["id"], **{"method": WARD} | spec)["id"]


def dated(maps, first):
    return maps.assign_coords(time=(np.datetime64(first) + np.arange(len(maps))).astype("datetime64[s]"))


def examples(service, id):
    """For each type, the row of the training day that is nearest to its composite."""
    days = service.get(f"classifications/{id}/catalogue", end="2001-12-31")["days"]
    return {days[row]["type"]: row for row in sorted(range(365), key=lambda row: -days[row]["distance"])}


def ensemble(start, rows):
    """A run in which member m has, on lead day d, the map of `rows[m][d]`."""
    members = xr.concat([dated(WEATHER[list(own)], start) for own in rows], "number")
    return members.assign_coords(
        number=("number", range(len(rows)), {"standard_name": "realization"}),
        forecast_reference_time=((), np.datetime64(start, "s"), {"standard_name": "forecast_reference_time"}),
    )


def hindcast(starts, rows):
    """Runs in one array. Run r's member m has, on lead day d, the map of `rows[r][m][d]`."""
    axes = {"time": pd.to_datetime(starts), "number": range(len(rows[0]))}
    axes["step"] = pd.to_timedelta(range(len(rows[0][0])), "D")
    maps = xr.DataArray(
        WEATHER.values[rows], axes | {"lat": WEATHER.lat, "lon": WEATHER.lon}, attrs=WEATHER.attrs
    )
    maps.time.attrs["standard_name"] = "forecast_reference_time"
    return maps.rename("msl")


def publish(service, id, maps, status="final", **spec):
    return service.compute(
        f"classifications/{id}/assignments", files=[upload(service, maps)], publish=status, **spec
    )


def issue(service, id, start, rows, **spec):
    files = [upload(service, ensemble(start, rows))]
    return service.compute(f"classifications/{id}/forecasts", files=files, **spec)


def assert_same_days(found, wanted):
    """A figure's last rounded digit may differ with the batch that its day came in."""
    assert len(found) == len(wanted)
    for one, other in zip(found, wanted, strict=True):
        figures = [{"distance": day["distance"], **day.get("indices", {})} for day in (one, other)]
        assert figures[0] == pytest.approx(figures[1], abs=0.0011), one["date"]
        assert {key: one[key] for key in other.keys() - {"distance", "indices"}}.items() <= other.items()
