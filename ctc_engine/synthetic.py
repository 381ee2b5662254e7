"""A synthetic record of sea-level pressure, for the demo and for tests. It is no real weather."""

import numpy as np
import xarray as xr
from scipy.ndimage import gaussian_filter
from scipy.signal import lfilter


def pressure(start: str = "2001-01-01", days: int = 1826, step: float = 2.5, seed: int = 0) -> xr.DataArray:
    """Daily maps in Pa over the North Atlantic and Europe: an annual cycle plus smooth red noise."""
    lat, lon = np.arange(30, 70.01, step), np.arange(-40, 30.01, step)
    noise = np.random.default_rng(seed).standard_normal((days, len(lat), len(lon)))
    noise = lfilter(
        [1], [1, -0.75], gaussian_filter(noise, (0, 8 / step, 14 / step), mode="constant"), axis=0
    )
    north = np.linspace(0, 1, len(lat))[:, None]
    time = np.datetime64(start, "D") + np.arange(days)
    winter = np.cos(2 * np.pi * (time - np.datetime64("2001-01-15")).astype(float) / 365.25)[:, None, None]
    normal = 101_400 + (600 + 250 * winter) * np.cos(np.pi * north) * (1 - (lon + 40) / 140)
    weather = (400 + 700 * north) * (1 + 0.25 * winter) * noise / noise.std()
    return xr.DataArray(
        (normal + weather).astype("f4"),
        coords={
            "time": time.astype("datetime64[s]"),
            "lat": ("lat", lat, {"units": "degrees_north"}),
            "lon": ("lon", lon, {"units": "degrees_east"}),
        },
        name="msl",
        attrs={"units": "Pa", "standard_name": "air_pressure_at_mean_sea_level", "source": "synthetic"},
    )


def ensemble(truth: xr.DataArray, members: int) -> xr.DataArray:
    """A run from the first of these days, whose members drift from them into weather of their own."""
    start, trust = truth.time.values[0], np.exp(-((np.arange(len(truth)) / 7) ** 1.5))[:, None, None]
    days, step = max(len(truth), 60), float(np.ptp(truth.lat.values[:2])) or 2.5
    records = (pressure(str(start)[:10], days, step, 100 + n)[-len(truth) :] for n in range(members))
    others = [one.sel(lat=truth.lat, lon=truth.lon, method="nearest").values for one in records]
    normal = np.mean(others, axis=0)
    values = normal + trust * (truth.values - normal) + np.sqrt(1 - trust**2) * (others - normal)
    run = truth.rename(time="valid_time").expand_dims(number=np.arange(members))
    return run.copy(data=values.astype("f4")).assign_coords(forecast_reference_time=start)
