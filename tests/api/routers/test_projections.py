"""Trends and projections over HTTP and through the client, against Python."""

import io

import numpy as np
import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_client import Client, ServiceError
from tests.engine.climate.chains import days_of, weather
from tests.service import refusal

pytestmark = pytest.mark.long

embedded = pytest.mark.only("embedded")
PAST, FUTURE = {"end": "2010-12-30"}, {"start": "2071-01-01"}


def maps(seed, first, last, calendar="standard", **faults):
    return weather(
        np.random.default_rng(seed), days_of(first, last, calendar), calendar, **faults
    ).to_xarray()


TRAINING, LATER = maps(0, 2001, 2007), maps(1, 2008, 2009)
RUNS = [maps(2, 2001, 2007, "360_day", offset=1), maps(3, 2071, 2077, "360_day", offset=2)]


@pytest.fixture(scope="module")
def client(service):
    with Client(str(service.http.base_url).removesuffix("/").removesuffix("/v1")) as client:
        yield client


@pytest.fixture(scope="module")
def id(client):
    return client.classify(client.create_dataset(TRAINING), "ward", k=3)["id"]


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(TRAINING, "ward", k=3)


@embedded
def test_trends_follow_published_and_withdrawn_days(service, client):
    id = client.classify(client.create_dataset(TRAINING), "kmeans", k=3, restarts=1)["id"]
    fitted = ctc.fit(TRAINING, "kmeans", k=3, restarts=1)
    path = f"classifications/{id}/trends"
    pd.testing.assert_frame_equal(client.trends(id), fitted.trends())
    before = service.http.get(f"{path}/plots/series.svg").content
    published = client.assign(id, LATER, publish="final")
    for table in "frequency", "persistence", "seasons", "transitions":
        pd.testing.assert_frame_equal(client.trends(id, table=table), fitted.trend_study(LATER).table(table))
    assert service.http.get(f"{path}/plots/series.svg").content != before
    assert service.get(path, as_of=published["created_at"])["added_days"] == 0
    client.withdraw_day(id, "2008-05-05")
    client.rename_type(id, 1, "=West")
    assert service.get(path)["added_days"] == len(LATER) - 1

    rows = pd.read_csv(io.StringIO(service.http.get(f"{path}?format=csv&table=seasons&end=2008-12-31").text))
    assert rows.query("season == 'DJF' and not complete").year.unique().tolist() == [2001, 2009]
    assert rows.name[0] == "'=West"
    page = service.http.get(f"{path}/report").text
    assert page.index("typed after training") < page.index("<img")
    assert "Swap them" in refusal(
        service.http.get(f"{path}?start=2005-01-01&end=2004-01-01"), 422, "invalid_request"
    )


@embedded
def test_each_model_is_a_job_and_the_answer_is_pythons(service, client, id, fitted):
    datasets = [client.create_dataset(run) for run in RUNS]
    options = {"own_reference": PAST, "periods": [PAST, FUTURE]}
    done = client.project(id, {"Read": datasets, "Files": RUNS}, **options)
    ours = fitted.project({"Read": RUNS, "Files": RUNS}, **options)
    for table in "table", "change", "models", "agreement", "transitions":
        pd.testing.assert_frame_equal(client.projection(done, table), getattr(ours, table), atol=1e-6)
    assert done["findings"] == ours.findings
    np.testing.assert_allclose(client.composites(done)["anomaly"], ours.composites["anomaly"], atol=1e-4)
    assert len({done["job"], *(one["job"] for one in done["jobs"])}) == 3

    path = f"projections/{done['id']}"
    client.rename_type(id, 2, "Blocked")
    assert (
        pd.read_csv(io.StringIO(service.http.get(f"{path}?format=csv&table=change").text)).name[1]
        == "Blocked"
    )
    assert client.composites(done)["name"][1] == "Blocked"
    assert "Blocked" in service.http.get(f"{path}/plots/transitions.svg?label=Files").text
    assert "Read, Files" in refusal(
        service.http.get(f"{path}/plots/composites.png"), 422, "figure_not_available"
    )

    for used in f"datasets/{datasets[0]['id']}", f"classifications/{id}":
        users = refusal(service.http.delete(used), 409, "in_use")
        assert (users.count(done["id"]), "simulation" in users) == (1, False)
    client.delete(done)
    client.delete(datasets[0])
    assert not list(service.data.glob("results/simulation_*"))
    assert service.http.get(f"jobs/{done['jobs'][0]['job']}").status_code == 404


@embedded
def test_winter_files_keep_their_labels_and_meet_the_training_winters(service, client):
    id = client.classify(client.create_dataset(TRAINING), "kmeans", k=3)["id"]
    winters, labels = TRAINING[TRAINING.time.dt.month.isin([12, 1, 2])], ["=1", "A longer/one $x^$ é"]
    done = client.project(id, dict.fromkeys(labels, client.create_dataset(winters)))
    assert client.composites(done).label.values.tolist() == labels
    np.testing.assert_allclose(client.projection(done, "table").rmse, 0, atol=1e-3)
    report = service.http.get(f"projections/{done['id']}/report")
    assert report.status_code == 200 and "The training days." not in report.text


@embedded
def test_one_bad_model_is_named(client, id):
    with pytest.raises(ServiceError, match=r"\(Scenario\) failed: `own_reference` holds none") as raised:
        client.project(id, {"Good": RUNS, "Scenario": RUNS[1]}, own_reference=PAST)
    failed = raised.value.resource
    assert {one["label"]: one["status"] for one in failed["jobs"]} == {
        "Good": "successful",
        "Scenario": "failed",
    }
    client.delete(failed)


def test_cancelling_a_projection_cancels_its_models(idle):
    datasets = [idle.submit("datasets", files=[idle.upload(b"maps")], name=name)["id"] for name in "AAB"]
    id = idle.submit("classifications", dataset=datasets[0], method={"name": "ward", "k": 3})["id"]
    posted = idle.submit(f"classifications/{id}/projections", datasets=datasets)
    assert [one["label"] for one in posted["jobs"]] == [*datasets[:2], "B"]
    idle.http.delete(f"jobs/{posted['job']}")
    assert {one["status"] for one in idle.get(f"projections/{posted['id']}")["jobs"]} == {"dismissed"}
    for given, code in [({"M": "dataset_none"}, "unknown_input"), (datasets[0], "invalid_request")]:
        refusal(idle.http.post(f"classifications/{id}/projections", json={"datasets": given}), 422, code)
