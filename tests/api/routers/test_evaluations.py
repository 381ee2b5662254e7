import csv

import pytest

from ctc_engine.text.tables import TABLES
from tests.service import WARD, refusal


def table(service, study, **query):
    response = service.http.get(f"evaluations/{study['evaluation']}", params={"format": "csv", **query})
    assert response.headers["content-type"].startswith("text/csv"), response.text
    return list(csv.DictReader(response.text.splitlines()))


def test_an_evaluation_compares_classifications_and_holds_them_until_deleted(
    service, dataset, classification
):
    spring = service.submit("classifications", dataset=dataset["id"], method=WARD, selection={"months": [3]})
    ids = [classification["id"], spring["id"]]
    made = service.compute("evaluations", classifications=ids, stability={"every": 2})
    whole, march = made["results"]
    assert [whole["label"], march["label"]] == ["ward k=4 (1)", "ward k=4 (2)"]
    assert whole["metrics"]["ev"] == pytest.approx(classification["summary"]["ev"])
    assert list(whole["seasons"]) == ["DJF", "MAM", "JJA", "SON"]
    assert len(whole["stability"]["every"]["confusion"]) == 4
    assert [(one["first"], one["second"], one["days"]) for one in made["comparisons"]] == [(*ids, 59)]
    assert service.get(f"evaluations/{made['id']}") == made

    (listed,) = service.get("evaluations", limit=1)["items"]
    assert made.keys() - listed.keys() == {
        "results",
        "choice_of_k",
        "comparisons",
        "rankings",
        "conclusions",
        "chance",
    }
    assert made["id"] in refusal(service.http.delete(f"classifications/{spring['id']}"), 409, "in_use")
    for address in f"evaluations/{made['id']}", f"classifications/{spring['id']}":
        service.http.delete(address).raise_for_status()


def test_csv_holds_the_same_metrics_and_no_formula(service, study):
    results = service.get(f"evaluations/{study['evaluation']}")["results"]
    years = [row for row in table(service, study) if row["season"] == "year"]
    assert [float(row["ev"]) for row in years] == [result["metrics"]["ev"] for result in results]
    assert [row["label"] for row in years] == ["ward k=3", "ward k=4", "'=1+1"]


def test_every_table_is_served_and_negative_numbers_stay_numbers(service, study):
    tables = {name: table(service, study, table=name) for name in TABLES}
    assert {name for name, rows in tables.items() if not rows} == {"runs", "stability", "choice_of_k"}
    assert min(float(row["correlation"]) for row in tables["agreement"]) < 0


@pytest.mark.only("embedded")
def test_iberian_types_separate_temperature_and_rain(service, shared):
    def dataset(name):
        file = service.upload((shared / "data" / name).read_bytes())
        period = {"start": "1995-01-01", "end": "2004-12-31"}
        return service.submit("datasets", files=[file], period=period)["id"]

    pressure = dataset("daily/ncep_iberia_slp_1958-2010.nc")
    surface = [{"dataset": dataset(f"surface/ncep_iberia_{name}_1961-2010.nc")} for name in ("t2m", "precip")]
    made = service.submit("classifications", dataset=pressure, method=WARD | {"k": 8})
    (result,) = service.compute("evaluations", classifications=[made["id"]], surface=surface)["results"]
    assert [one["quantity"] for one in result["separability"]] == ["temperature", "precipitation"]
    for one in result["separability"]:
        (series,) = one["series"]
        assert series["days"] == result["metrics"]["days"] > 3600
        assert series["explained_variance"] > 0.1
        assert series["kruskal_p"] == 0.001
