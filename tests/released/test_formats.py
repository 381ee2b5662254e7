"""What each release stored opens whole, and gives the answers that it gave then."""

import csv
import hashlib
import io
import json
import re
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_store.records.days import catalogues, publishing
from tests.released.make import answer
from tests.servers import PATIENCE, ROOT
from tests.service import Service

ARCHIVES = sorted(Path(__file__).parent.glob("format*.tar.xz"))
MIGRATIONS = {"0001_tables.py": "a46c2e8d42cae081ea88d7e94136d5822d1dcc22c9d813b35614d6ecf2972393"}


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name.split(".")[0])
def release(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("sqlite", marks=pytest.mark.xdist_group("embedded")),
        pytest.param("postgres", marks=pytest.mark.xdist_group("deployed")),
    ],
)
def upgraded(request, release):
    """Today's service on the release's data, at first without a worker; and what the release answered."""
    folder, settings = release / request.param, {}
    if request.param == "postgres":
        settings["database_url"] = url = request.getfixturevalue("new_postgres_database")()
        restore = [
            "psql",
            "-q",
            "-v",
            "ON_ERROR_STOP=1",
            "-f",
            folder / "ctc.sql",
            url.replace("+psycopg", ""),
        ]
        subprocess.run(restore, check=True, capture_output=True)
    kept = json.loads((folder / "answers.json").read_text())
    with Service(folder, ["ctc", "serve", "--no-worker"], **settings) as service:
        service.http.headers["Authorization"] = f"Bearer {kept['key']}"
        yield service, kept


def as_then(now, then):
    """Today's answer, less the fields and the last columns that it has gained since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_then(now[key], then[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return now


def with_zones(then):
    """A run's `start` has gained its zone."""
    return json.loads(re.sub(r'(?<=[",])([0-9-]{10}T[0-9]{2}:[0-9]{2})(?=[",])', r"\1:00Z", json.dumps(then)))


def rows(text, width=None):
    return [row[:width] for row in csv.reader(io.StringIO(text))]


def test_every_stored_answer_is_the_same(upgraded, tmp_path):
    service, kept = upgraded
    renamed = service.get("aliases/europe")["classification"]
    assert len(kept["answers"]) > 200
    for path, then in kept["answers"].items():
        response, then = service.http.get(path), with_zones(then)
        if path == f"classifications/{renamed}/model.nc":  # It is written afresh, with today's versions.
            (tmp_path / "model.nc").write_bytes(response.content)
            assert ctc.load(tmp_path / "model.nc").types["name"][2] == "Blocking"
        elif path.endswith("composites.nc") and answer(response) != then:  # Likewise, for the new name.
            (stored,) = service.data.glob(f"results/{path.split('/')[1]}.*/composites.nc")
            assert hashlib.sha256(stored.read_bytes()).hexdigest() == then
            served = xr.load_dataset(response.content, engine="netcdf4")
            assert served["name"].sel(type=2) == "Blocking"
            xr.testing.assert_identical(served.drop_vars("name"), xr.load_dataset(stored))
        elif "format=csv" in path and then:
            assert rows(response.text, len(rows(then)[0])) == rows(then), path
        else:
            assert as_then(answer(response), then) == then, path


def test_every_page_and_report_opens(upgraded):
    service, kept = upgraded
    for collection in "datasets", "classifications", "studies":
        for item in kept["answers"][collection]["items"]:
            assert service.http.get(f"{service.url}/{collection}/{item['id']}").status_code == 200
    (study,) = kept["answers"]["studies"]["items"]
    for path in f"studies/{study['id']}/report", "classifications/europe/forecasts/latest/plot.svg":
        assert service.http.get(path).status_code == 200


def test_a_retry_from_before_the_upgrade_finds_what_it_made(upgraded):
    service, kept = upgraded
    for retry in kept["retries"]:
        request = {"url": retry["path"], "headers": retry["headers"]}
        assert service.http.post(**request, json=retry["json"]).json().get("id") == retry["id"], retry
        assert service.http.post(**request, json=retry["json"] | {"name": "Another"}).status_code == 422


def test_its_waiting_job_runs_and_its_resources_serve_new_ones(upgraded, release):
    service, kept = upgraded
    service.processes.append(service._launch(["ctc", "worker"]))
    assert service.get(f"classifications/{kept['waiting']}", wait=PATIENCE)["status"] == "successful"
    files = [service.upload((release / "models/new-days.nc").read_bytes())]
    days = service.compute("classifications/europe/assignments", files=files, publish="final")["days"]
    then = kept["answers"]["classifications/europe/catalogue?system=alpha"]["days"]
    then = [day for day in then if "2003-01-01" <= day["date"] <= "2003-01-08"]
    assert as_then(days[:8], then) == then
    assert service.get("classifications/europe/catalogue/latest")["date"] == "2003-12-31"
    (study,) = kept["answers"]["studies"]["items"]
    again = service.compute("evaluations", classifications=study["classifications"])
    before = kept["answers"][f"evaluations/{study['evaluation']}"]
    for now, then in zip(again["results"], before["results"], strict=True):
        assert now["metrics"] == pytest.approx(then["metrics"], rel=1e-5)


def assert_same_days(now, path):
    now, then = (pd.read_csv(one, index_col="date") for one in (io.StringIO(now.to_csv()), path))
    then = then.loc[now.index] if "seasonal_winter.assigned" in path.name else then
    pd.testing.assert_frame_equal(now[then.columns], then, check_dtype=False, rtol=0, atol=2e-3)


def test_every_model_types_new_days_as_it_did(release):
    models = sorted((release / "models").glob("*.model.nc"))
    assert len(models) >= 19
    for path in models:
        label, fitted = path.name.split(".")[0], ctc.load(path)
        assert_same_days(fitted.catalogue, path.with_name(f"{label}.trained.csv"))
        assigned = fitted.assign(path.with_name("new-days.nc"))
        if label == "seasonal_winter":  # Its harmonics run wild between the winters.
            wild = assigned["2003-03-17":"2003-11-14"]
            assert wild["type"].isna().all()
            assert set(wild["reason"]) == {"outside_climatology"}
            assigned = assigned.drop(wild.index).dropna(subset="type")
            assert len(assigned) >= 90 + 2 * 15
        assert_same_days(assigned, path.with_name(f"{label}.assigned.csv"))
        assert np.isfinite(fitted.composites()["mean"]).any()
        swapped = fitted.merge({"Second": [2]})
        assert swapped.summary.ev == pytest.approx(fitted.summary.ev)
        assert swapped.catalogue["type"].equals(fitted.catalogue["type"].replace({1: 2, 2: 1}))


def test_days_that_were_stored_without_the_gale_index_gain_it(release):
    fitted = ctc.load(next((release / "models").glob("jenkinson*.model.nc")))
    days = fitted.catalogue
    assert days["g"].tolist() == pytest.approx(np.hypot(days["f"], days["z"] / 2).tolist(), abs=2e-3)
    # Otherwise a day that is sent again would count as changed.
    today = fitted.classification.catalogue.days()[0]
    stored = catalogues.as_row(today | {"indices": {k: v for k, v in today["indices"].items() if k != "g"}})
    assert publishing.same(today, catalogues._as_day(stored))


def test_no_released_migration_has_changed():
    for name, digest in MIGRATIONS.items():
        (path,) = (ROOT / "migrations").rglob(name)
        assert hashlib.sha256(path.read_bytes()).hexdigest() == digest
