import csv

import eccodes
import numpy as np
import pytest
import xarray as xr
from scipy.interpolate import RegularGridInterpolator

from tests.operation import WEATHER, dated, ensemble, examples, fit, issue, publish, upload
from tests.service import refusal


@pytest.mark.only("embedded")
def test_the_ecmwf_ensemble_is_typed_as_plain_numpy_types_it(service, shared):
    analyses = shared / "data/daily/erainterim_weurope_z500_2000-2010.nc"
    dataset = service.submit("datasets", files=[service.upload(analyses.read_bytes())])["id"]
    method, plain = {"name": "kmeans", "k": 30, "restarts": 2}, {"area_weight": False, "anomaly": "mean"}
    id = service.compute("classifications", dataset=dataset, method=method, preprocessing=plain)["id"]
    labels = np.array([day["type"] for day in service.get(f"classifications/{id}/catalogue")["days"]])
    with xr.open_dataset(analyses) as stored:
        (heights,) = (one.squeeze().load() for one in stored.values() if one.ndim >= 3)
    maps = heights.values.astype(float) / (9.80665 if heights.mean() > 10_000 else 1)
    centroids = np.array([maps[labels == n].mean(0) for n in range(1, 31)])
    places = tuple(np.meshgrid(*(heights[axis].values for axis in heights.dims[1:]), indexing="ij"))
    path, expected = shared / "data/formats/ecmwf_ens_z500_51members.grib", {}
    with eccodes.FileReader(str(path)) as messages:
        for message in messages:
            grid = np.arange(65, 19, -1), np.arange(-50, 21)
            member = RegularGridInterpolator(grid, message.data.reshape(46, 71) / 9.80665)(places)
            expected[str(message["number"])] = np.square(member - centroids).sum((1, 2)).argmin() + 1

    files = [service.upload(path.read_bytes())]
    (run,) = service.compute(f"classifications/{id}/forecasts", files=files, expected_members=51)["runs"]
    (day,) = run["days"]
    assert (day["date"], day["members"], day["member_types"]) == ("2012-09-24", 51, expected)
    assert len(set(expected.values())) > 1


def test_forecasts_fill_the_timeline_until_analyses_arrive_and_verify_them(service):
    id = fit(service)
    address, (a, b, c) = f"classifications/{id}", map(examples(service, id).get, (1, 2, 3))

    def ahead(**query):
        days = service.get(f"{address}/catalogue", start="2002-01-01", **query)["days"]
        return [(day["type"], day.get("system", day["status"])) for day in days]

    refusal(service.http.get(f"{address}/forecasts/latest"), 404, "not_found")
    issue(service, id, "2002-01-02", [[a, a, a, a]] * 2, system="new")
    first = service.get(f"{address}/forecasts/latest")["arrived_at"]
    issue(service, id, "2002-01-01", [[c, c, c, c]], system="old")
    assert ahead() == [(3, "old"), *[(1, "new")] * 4]
    again = issue(service, id, "2002-01-02", [[b, a], [b, a], [b, a], [a, a]], system="new", replace=True)
    service.http.delete(f"forecasts/{again['id']}").raise_for_status()
    assert ahead() == [(3, "old"), (2, "new"), (1, "new"), (3, "old")]
    assert ahead(system="old") == [(3, "old")] * 4
    assert ahead(as_of=first) == [(None, None), *[(1, "new")] * 4]
    assert service.get(f"{address}/forecasts/latest")["days"] == again["runs"][0]["days"]
    day = service.get(f"{address}/catalogue/2002-01-02")
    assert (day["status"], day["start"]) == ("forecast", "2002-01-02T00:00:00Z")
    assert day["probabilities"] == {"1": 0.25, "2": 0.75, "3": 0, "4": 0}
    assert service.get(f"{address}/catalogue/latest")["date"] == "2001-12-31"
    rows = list(csv.DictReader(service.http.get(f"{address}/catalogue?format=csv").text.splitlines()))
    assert (rows[0]["probability_2"], rows[366]["probability_2"]) == ("", "0.75")
    assert len(service.http.get(f"{address}/catalogue?format=cla").text.splitlines()) == 365

    publish(service, id, dated(WEATHER[[b, b]], "2002-01-02"), "provisional")
    assert service.get(f"{address}/verification")["leads"] == []
    publish(service, id, dated(WEATHER[[a]], "2002-01-02"))
    assert ahead() == [(3, "old"), (1, "final"), (2, "provisional"), (3, "old")]
    verification = service.get(f"{address}/verification")
    assert (verification["system"], verification["runs"]) == ("new", 1)
    assert [(one["lead_days"], one["brier"]) for one in verification["leads"]] == [(0, 2 * 0.75**2)]
    assert "new run of 2002-01-02" in service.http.get(f"{address}/forecasts/latest/plot.svg").text


@pytest.mark.only("embedded")
def test_past_runs_remove_a_models_bias(service):
    id = fit(service)
    rows = examples(service, id)
    bias = 5 * (WEATHER[rows[1]] - WEATHER.mean("time")).values

    def biased(start, members):
        run = ensemble(start, members)
        return [upload(service, run.copy(data=run.values + bias))]

    spec = {"files": biased("2002-01-15", [[rows[2]]]), "period": {"start": "2002-01-01"}}
    years = (biased(f"{1990 + year}-01-15", [[row] for row in range(year, 31, 10)]) for year in range(10))
    past = {"files": [file for (file,) in years]}
    made = [
        service.compute(f"classifications/{id}/forecasts", **spec, model_climatology=one)
        for one in (None, past)
    ]
    assert [one["runs"][0]["days"][0]["type"] == 2 for one in made] == [False, True]


def test_a_forecast_ends_while_a_long_training_job_runs(service, request):
    id = fit(service)
    endless = request.getfixturevalue("endless")
    service.working_on(endless)
    assert issue(service, id, "2002-01-01", [[0, 1]])["runs"]
    assert service.get(f"classifications/{endless['id']}")["status"] == "running"
