"""`ctc serve --demo`: a client that takes a synthetic record through the running service."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xarray as xr

from ctc_cli import printing
from ctc_cli.client import Client
from ctc_engine import synthetic
from ctc_engine.errors import InputError

_NAME = "Demo (synthetic)"
_RECENT_DAYS, _FORECAST_DAYS = 45, 14
_STUDY = [
    {"name": "kmeans", "k": [4, 5, 6, 7]},
    {"name": "pct", "k": 6},
    {"name": "som", "rows": 2, "cols": 3},
]


def show(url: str) -> None:
    print("Classifying a synthetic record. The first run also compiles kernels.", flush=True)
    client = Client(url, os.environ.get("CTC_API_KEY"), seconds=900, use_proxy=False)
    try:
        classification = _fill(client)
    except InputError as error:
        sys.exit(f"ctc: the demo stopped: {error}")
    address = f"classifications/{classification['id']}"
    printing.types(client.get(f"{address}/types")["types"], classification["summary"])
    print(
        f"\nThe pages    {url}/\n"
        f"Daily types  {url}/v1/{address}/catalogue?format=csv\n"
        f"Report       {url}/v1/{address}/report\n"
        f"Latest day   {url}/v1/{address}/catalogue/latest\n"
        f"Composites   {url}/v1/{address}/composites.nc\n"
        f"The API      {url}/docs\n\n"
        "Still serving. Press Ctrl-C to stop.",
        flush=True,
    )


def _fill(client: Client) -> dict[str, Any]:
    """Five years to train on, the weeks up to yesterday, a forecast from today and a small study."""

    def compute(path: str, source: str, **spec: Any) -> dict[str, Any]:
        # The key makes a restart find the demo again, rather than add another.
        return client.compute(path, {"name": _NAME, **spec}, key=f"demo-{path.split('/')[-1]}-{source}")

    today = np.datetime64("today")
    first = (today - _RECENT_DAYS).astype("datetime64[Y]") - 5
    record = _upload(client, synthetic.pressure(str(first), days=1826), "record")
    dataset = compute("datasets", record, files=[record])["id"]
    classification = compute("classifications", dataset, dataset=dataset, method={"name": "kmeans", "k": 6})
    address = f"classifications/{classification['id']}"
    client.put("aliases/synthetic-demo", {"classification": classification["id"]})

    since = np.datetime64(classification["trained"]["end"]) + 1
    weather = synthetic.pressure(str(since), days=int((today - since).astype(int)) + _FORECAST_DAYS, seed=1)
    recent = _upload(client, weather[:-_FORECAST_DAYS], "recent")
    compute(f"{address}/assignments", dataset + recent, files=[recent], publish="final")
    run = _upload(client, synthetic.ensemble(weather[-_FORECAST_DAYS:], members=21), "forecast")
    compute(f"{address}/forecasts", dataset + run, files=[run], system="synthetic")
    compute("studies", dataset, dataset=dataset, methods=_STUDY)
    return classification


def _upload(client: Client, maps: xr.DataArray, name: str) -> str:
    with TemporaryDirectory() as folder:
        maps.to_netcdf(path := Path(folder, f"synthetic-{name}.nc"))
        return client.upload(path)
