"""`ctc serve --demo`: a client that takes a synthetic record through the running service."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import httpx
from rich import box
from rich.console import Console
from rich.table import Table

from ctc_engine.synthetic import write_demo


def show(url: str) -> None:
    console = Console(markup=False, highlight=False)
    console.print("Classifying a synthetic record. The first run also compiles kernels.")
    with httpx.Client(base_url=f"{url}/v1", timeout=None, trust_env=False) as client:
        file = _upload(client)

        def compute(collection: str, spec: dict[str, Any]) -> dict[str, Any]:
            # The key makes a restart find the demo again, rather than add another.
            key = {"Idempotency-Key": f"demo-{collection}-{file}"}
            resource = _answer(client.post(collection, params={"wait": 600}, json=spec, headers=key))
            if resource["status"] != "successful":
                sys.exit(f"ctc: the demo's {resource['id']} is {resource['status']}: {resource['error']}")
            return resource

        dataset = compute("datasets", {"name": "Demo", "files": [file]})
        spec = {"name": "Demo", "dataset": dataset["id"], "method": {"name": "kmeans", "k": 6}}
        classification = compute("classifications", spec)
        address = f"{url}/v1/classifications/{classification['id']}"
        types = _answer(client.get(f"{address}/types"))["types"]

    table = Table("Type", "Days", "Frequency", "Character", box=box.SIMPLE)
    for info in types:
        table.add_row(str(info["type"]), str(info["days"]), f"{info['frequency']:.1%}", info["character"])
    console.print(table)
    summary = classification["summary"]
    console.print(
        f"{summary['k']} types explain {summary['ev']:.0%} of the variance of {summary['days']} days.\n\n"
        f"Daily types  {address}/catalogue?format=csv\n"
        f"Report       {address}/report\n"
        f"Latest day   {address}/catalogue/latest\n"
        f"Composites   {address}/composites.nc\n"
        f"The API      {url}/docs\n\n"
        "Still serving. Press Ctrl-C to stop.",
        soft_wrap=True,
    )


def _upload(client: httpx.Client) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "demo.nc")
        write_demo(path)
        return _answer(client.post("files", params={"name": path.name}, content=path.read_bytes()))["id"]


def _answer(response: httpx.Response) -> dict[str, Any]:
    if response.is_error:
        sys.exit(f"ctc: the demo was refused: {response.json()['detail']}")
    return response.json()
