"""The manual's recipes, as written, on local servers laid out like the publishers'."""

import json
import re
from datetime import UTC, datetime

import eccodes
import numpy as np
import pandas as pd
import pytest
import xarray as xr
import zarr

import ctc_engine as ctc
from tests.operation import documented, fit
from tests.servers import ROOT
from tests.service import Service

MANUAL = (ROOT / "docs/remote.md").read_text()
PRESSURE = {
    "long_name": "Mean sea level pressure",
    "short_name": "msl",
    "standard_name": "air_pressure_at_mean_sea_level",
    "units": "Pa",
}


def era5(web, bucket, axes, since, chunk, variables):
    """The manual's store in this bucket, with no map written yet."""
    path = web.folder / re.search(rf"gs://({bucket}/[\w./-]+)", MANUAL)[1]
    group = zarr.open_group(path, mode="w", zarr_format=2)
    for name, values in axes.items():
        attributes = (
            {"units": f"hours since {since}", "calendar": "proleptic_gregorian"} if name == "time" else {}
        )
        attributes["_ARRAY_DIMENSIONS"] = [name]
        group.create_array(name, data=values, chunks=values.shape, fill_value=None, attributes=attributes)

    def add(name, attributes, without=""):
        names = [axis for axis in axes if axis != without]
        shape = [len(axes[axis]) for axis in names]
        layout = {"shape": shape, "chunks": (chunk, *shape[1:]), "dtype": "f4", "fill_value": np.nan}
        return group.create_array(name, attributes=attributes | {"_ARRAY_DIMENSIONS": names}, **layout)

    for number in range(variables):
        add(f"other_{number}", {"units": "1"}, "level" * (number % 2))
    pressure = add("mean_sea_level_pressure", PRESSURE, "level")
    zarr.consolidate_metadata(path)
    return pressure


def test_a_report_from_weatherbench(web, monkeypatch, tmp_path):
    axes = {"time": np.arange(93_544) * 6, "level": np.array([500, 850])}
    axes |= {"longitude": np.arange(240) * 1.5, "latitude": np.linspace(-90, 90, 121)}
    pressure = era5(web, "weatherbench2", axes, "1959-01-01", 8, 4)
    first = 4 * (pd.Timestamp("1991-01-01") - pd.Timestamp("1959-01-01")).days
    days = np.random.default_rng(0).normal(101_300, 800, (59, 24, 11)).astype("f4")
    pressure[first : first + 4 * 59] = days.repeat(4, 0).repeat(10, 1).repeat(11, 2)
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", web.url)
    script = documented("remote.md", "From ERA5 to a report").replace("2020-12-31", "1991-02-28")
    done = Service(tmp_path).run(["sh", "-ec", script])
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "winters/report.html").exists()
    assert len(pd.read_csv(tmp_path / "winters/catalogue.csv")) == 59
    assert len(set(web.asked("/mean_sea_level_pressure/"))) == 30


def test_three_days_of_a_million_hours_and_hundreds_of_variables(web, monkeypatch, tmp_path):
    axes = {"time": np.arange(1_323_648), "level": np.linspace(100, 1000, 37).astype(int)}
    axes |= {"latitude": np.linspace(90, -90, 721, dtype="f4"), "longitude": np.arange(1440, dtype="f4") / 4}
    pressure = era5(web, "gcp-public-data-arco-era5", axes, "1900-01-01 00:00:00", 1, 272)
    first = 24 * (pd.Timestamp("2024-01-01") - pd.Timestamp("1900-01-01")).days
    for hour in range(72):
        pressure[first + hour] = np.broadcast_to(100_000 + hour + axes["latitude"][:, None], (721, 1440))
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", web.url)
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.S)[1], {})

    kept = ctc.read("msl.nc").to_xarray()
    expected = (100_000 + xr.DataArray([11.5, 35.5, 59.5], dims="time") + kept.lat + 0 * kept.lon) / 100
    np.testing.assert_allclose(kept, expected, atol=1e-3, rtol=0)
    chunks = web.asked("_pressure/")
    assert sorted(int(key.split("/")[-1].split(".")[0]) - first for key in chunks) == list(range(72))
    assert len(web.requests) - len(chunks) == len(axes) + 2


def publish_run(folder, start):
    """A GRIB file for each step and stream, with an index of JSON lines, as ECMWF's client expects."""
    message, random = eccodes.codes_grib_new_from_samples("regular_ll_sfc_grib2"), np.random.default_rng(0)
    keys = {"Ni": 36, "Nj": 19, "dataDate": int(f"{start:%Y%m%d}"), "dataTime": 0, "bitsPerValue": 12}
    for name, letter, ends in ("latitude", "j", (90, -90)), ("longitude", "i", (180, 170)):
        keys[f"{name}OfFirstGridPointInDegrees"], keys[f"{name}OfLastGridPointInDegrees"] = ends
        keys[f"{letter}DirectionIncrementInDegrees"] = 10
    for stream, kind, ending, numbers in ("oper", "fc", "fc", [0]), ("enfo", "pf", "ef", range(1, 51)):
        keys |= {"setLocalDefinition": 1, "stream": stream, "type": kind}
        keys |= {"productDefinitionTemplateNumber": int(kind == "pf")}
        for key, value in keys.items():
            eccodes.codes_set(message, key, value)
        (own := folder / f"{start:%Y%m%d}/00z/ifs/0p25/{stream}").mkdir(parents=True)
        for step in range(0, 361, 6):
            content, index = b"", []
            for number, param in [*((number, "msl") for number in numbers), (numbers[0], "sp")]:
                entry = {"param": param, "step": step} | ({"number": number} if number else {})
                for key, value in entry.items():
                    eccodes.codes_set(message, key.replace("param", "shortName"), value)
                eccodes.codes_set_values(message, random.normal(101_300, 800, 36 * 19))
                coded = eccodes.codes_get_message(message)
                entry = {key: str(value) for key, value in entry.items()} | {"stream": stream, "type": kind}
                index.append(json.dumps(entry | {"_offset": len(content), "_length": len(coded)}))
                content += coded
            name = own / f"{start:%Y%m%d}000000-{step}h-{stream}-{ending}"
            name.with_suffix(".grib2").write_bytes(content)
            name.with_suffix(".index").write_text("\n".join(index))
    eccodes.codes_release(message)


@pytest.mark.only("embedded")
def test_ecmwfs_ensemble_from_cron(service, web, tmp_path):
    (script := tmp_path / "ens.sh").write_text(documented("forecasting.md", "ECMWF's open ensemble"))
    id = fit(service)
    settings = f"CTC_URL={service.url}", f"ECMWF_OPENDATA_URLS={json.dumps({'ecmwf': web.url})}"
    command = ["env", *settings, f"TMPDIR={tmp_path / 'scratch'}", "no_proxy=*", "sh", script, id]
    assert service.run(command).returncode != 0
    publish_run(web.folder, today := datetime.now(UTC))
    done = service.run(command)
    assert done.returncode == 0, done.stderr
    run = service.get(f"classifications/{id}/forecasts/latest", system="ecmwf")
    assert (run["start"], [day["members"] for day in run["days"]]) == (
        f"{today:%Y-%m-%d}T00:00:00Z",
        [51] * 15,
    )
    assert not list((tmp_path / "scratch").iterdir())
