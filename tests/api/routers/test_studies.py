import pytest

from ctc_engine.readers import Source, read
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.servers import PATIENCE, eventually
from tests.service import ENDLESS, WARD, refusal


def parts(study):
    members = [f"classifications/{id}" for id in study["classifications"]]
    return [f"evaluations/{study['evaluation']}", *members]


def test_a_study_gives_the_engines_own_answer(service, study, record):
    spec = StudySpec(methods=study["spec"]["methods"])
    direct = run_study(read([Source(record, record.name)]), spec, keys=study["classifications"])
    expected = direct.evaluation.model_dump(mode="json")
    evaluation = service.get(f"evaluations/{study['evaluation']}")
    assert [result | {"separability": []} for result in evaluation["results"]] == expected["results"]
    assert evaluation["comparisons"] == expected["comparisons"]
    assert study["rankings"] == evaluation["rankings"]
    assert study["rankings"].items() >= expected["rankings"].items()
    for id, fitted in direct.classifications.items():
        days = service.get(f"classifications/{id}/catalogue")["days"]
        assert [day for day in days if day["type"]] == fitted.days()


def test_each_result_is_an_ordinary_classification(service, study, classification):
    made = [service.get(f"classifications/{id}") for id in study["classifications"]]
    assert [one["name"] for one in made] == ["ward k=3", "ward k=4", "=1+1"]
    assert made[2]["spec"]["method"]["restarts"] == 2
    assert made[1]["spec"] | {"name": None} == classification["spec"]
    for field in "summary", "trained", "provenance":
        assert made[1][field] == classification[field]
    for name in "model.nc", "composites.nc":
        service.http.get(f"classifications/{made[1]['id']}/{name}").raise_for_status()


def test_deleting_a_study_removes_the_parts_that_nothing_else_uses(service, dataset):
    study = service.submit("studies", dataset=dataset["id"], methods=[WARD | {"k": [2, 3]}])
    kept, dropped = study["classifications"]
    user = service.compute("evaluations", classifications=[kept])
    for part in parts(study):
        assert study["id"] in refusal(service.http.delete(part), 409, "in_use")

    service.http.delete(f"studies/{study['id']}").raise_for_status()
    assert [service.http.get(part).status_code for part in parts(study)] == [404, 200, 404]
    ids = study["id"], study["evaluation"], kept, dropped
    assert [id for id in ids if service.stored({"id": id})] == [kept]
    assert service.get(f"classifications/{kept}/catalogue/latest")["type"]

    for address in f"evaluations/{user['id']}", f"classifications/{kept}":
        service.http.delete(address).raise_for_status()
    refusal(service.http.get(f"jobs/{study['job']}"), 404, "not_found")


def test_a_cancelled_study_shows_none_of_its_results(service, dataset):
    study = service.submit("studies", dataset=dataset["id"], methods=[WARD, ENDLESS])
    job, first = f"jobs/{study['job']}", f"classifications/{study['classifications'][0]}"
    eventually(lambda: "som" in (service.get(job)["stage"] or ""))
    for address in f"{first}/types", f"studies/{study['id']}/report", f"{parts(study)[0]}?format=csv":
        refusal(service.http.get(address), 409, "not_ready")
    refusal(service.http.delete(first), 409, "in_use")
    assert service.get(job)["status"] == "running"

    service.http.delete(job).raise_for_status()
    assert {service.get(part)["status"] for part in parts(study)} == {"dismissed"}
    eventually(lambda: not service.stored({"id": study["classifications"][0]}))
    service.http.delete(f"studies/{study['id']}").raise_for_status()
    assert {service.http.get(part).status_code for part in parts(study)} == {404}


@pytest.mark.only("embedded")
def test_a_method_that_the_days_cannot_fit_fails_the_whole_study(service, dataset):
    methods = [WARD, WARD | {"k": 100, "label": "Greedy"}]
    study = service.submit(
        "studies", PATIENCE, dataset=dataset["id"], methods=methods, selection={"months": [1]}
    )
    assert study["error"]["code"] == "too_many_types"
    assert "Greedy" in study["error"]["detail"]
    assert {service.get(part)["status"] for part in parts(study)} == {"failed"}


@pytest.mark.only("deployed")
def test_kmeans_vs_som_on_north_atlantic_springs(service, shared):
    file = service.upload((shared / "data/daily/ncep_natlantic_slp_2001-2010.nc").read_bytes())
    dataset = service.submit("datasets", files=[file])
    study = service.compute(
        "studies", dataset=dataset["id"], preset="kmeans_vs_som", selection={"months": [3, 4, 5]}
    )
    evaluation = service.get(f"evaluations/{study['evaluation']}")
    results = {result["classification"]: result for result in evaluation["results"]}
    assert list(results) == study["classifications"]
    assert (len(results), len(evaluation["comparisons"])) == (16, 120)
    assert [results[id]["label"] for id in evaluation["featured"]] == ["SOM 4x5", "k-means k=10"]
    for result in results.values():
        assert (result["metrics"]["days"], list(result["seasons"])) == (920, ["MAM"])
        # Each of the ten springs has 91 steps, as none leads from May into March.
        assert sum(map(sum, result["persistence"]["transition_counts"])) == 910

    agreement = service.http.get(f"studies/{study['id']}/plots/agreement.png").raise_for_status()
    named = {"first": "SOM 4x5", "second": "k-means k=10"}
    assert service.http.get(agreement.url, params=named).content == agreement.content
