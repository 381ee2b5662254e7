"""Runs a program on a generated client, and checks what it read against the record that it sent."""

import hashlib
import json
import subprocess

import numpy as np
import pandas as pd
import xarray as xr

from tests.desk import RECORD
from tests.operation import content

SENT = RECORD[:400]


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check(desk, folder, command, *arguments):
    (folder / "msl.nc").write_bytes(sent := content(SENT))
    read = json.loads(run(folder, *command, desk.proxy.url, desk.key, "msl.nc", *arguments))
    assert read["upload"] == hashlib.sha256(sent).hexdigest()
    types = np.array(read["types"])
    assert (len(types), set(types)) == (len(SENT), set(range(1, 10)))
    assert pd.read_csv(folder / "catalogue.csv")["type"].tolist() == read["types"]
    with xr.open_dataset(folder / "composites.nc") as maps:
        means = [SENT.sortby(["lat", "lon"])[types == number].mean("time") / 100 for number in range(1, 10)]
        np.testing.assert_allclose(maps["mean"].sortby(["lat", "lon"]), means, rtol=1e-5)
