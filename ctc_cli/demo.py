"""`ctc serve --demo`: a client that takes a synthetic record through the running service."""

import os
import sys
from typing import Any

import numpy as np

from ctc_cli import printing
from ctc_client import Client, ServiceError
from ctc_engine import synthetic

_NAME = "Demo (synthetic)"
_RECENT_DAYS, _FORECAST_DAYS = 45, 14
_STUDY = [
    {"name": "kmeans", "k": [4, 5, 6, 7]},
    {"name": "pct", "k": 6},
    {"name": "som", "rows": 2, "cols": 3},
]


def show(url: str) -> None:
    print("Classifying a synthetic record. The first run also compiles kernels.", flush=True)
    client = Client(url, os.environ.get("CTC_API_KEY"), timeout=900, use_proxy=False)
    try:
        classification = _fill(client)
    except ServiceError as error:
        sys.exit(f"ctc: the demo stopped: {error}")
    address = f"classifications/{classification['id']}"
    printing.types(client.types(classification).reset_index().to_dict("records"), classification["summary"])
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

    def once(kind: str, source: str) -> dict[str, Any]:
        # The key makes a restart find the demo again, rather than add another.
        return {"name": _NAME, "idempotency_key": f"demo-{kind}-{source}"}

    today = np.datetime64("today")
    first = (today - _RECENT_DAYS).astype("datetime64[Y]") - 5
    record = client.upload(synthetic.pressure(str(first), days=1826), name="synthetic-record.nc")
    dataset = client.create_dataset(files=[record], **once("datasets", record))["id"]
    classification = client.classify(dataset, "kmeans", k=6, **once("classifications", dataset))
    client.set_alias("synthetic-demo", classification, force=True)

    since = np.datetime64(classification["trained"]["end"]) + 1
    weather = synthetic.pressure(str(since), days=int((today - since).astype(int)) + _FORECAST_DAYS, seed=1)
    recent = client.upload(weather[:-_FORECAST_DAYS], name="synthetic-recent.nc")
    client.assign(classification, files=[recent], publish="final", **once("assignments", dataset + recent))
    members = synthetic.ensemble(weather[-_FORECAST_DAYS:], members=21)
    run = client.upload(members, name="synthetic-forecast.nc")
    client.forecast(classification, files=[run], system="synthetic", **once("forecasts", dataset + run))
    client.run_study(dataset, methods=_STUDY, **once("studies", dataset))
    return classification
