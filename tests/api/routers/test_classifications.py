import hashlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import xarray as xr

from ctc_engine.classification.classify import classify
from ctc_engine.readers import Source, read
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import DatasetSpec, Limits
from tests.servers import PATIENCE, eventually
from tests.service import WARD, refusal


def test_a_dataset_reports_what_was_read(dataset):
    expected = {"variable": "psl", "units": "hPa", "calendar": "360_day", "days": 719, "missing_days": 1}
    assert dataset["report"].items() >= expected.items()


def test_the_service_gives_the_engines_own_answer(service, classification, record, tmp_path):
    field = read([Source(path=record, name=record.name)], DatasetSpec(), folder=tmp_path, limits=Limits())
    direct = classify(field, ClassificationSpec(method=WARD))
    days = service.get(f"classifications/{classification['id']}/catalogue")["days"]
    typed = [day for day in days if day["type"]]
    assert typed == direct.days()
    types = service.get(f"classifications/{classification['id']}/types")["types"]
    assert {info["type"]: info["days"] for info in types} == Counter(day["type"] for day in typed)


def test_a_classification_records_how_it_was_made(classification, record):
    assert classification["spec"].items() >= ClassificationSpec(method=WARD).model_dump().items()
    provenance = classification["provenance"]
    (file,) = provenance["inputs"]
    assert file["sha256"] == hashlib.sha256(record.read_bytes()).hexdigest()
    assert provenance["software"]["numpy"] == version("numpy")


def test_composites_and_the_model_download_as_netcdf(service, classification, tmp_path):
    for name, axis in {"composites.nc": "type", "model.nc": "centroids_0"}.items():
        response = service.http.get(f"classifications/{classification['id']}/{name}").raise_for_status()
        (tmp_path / name).write_bytes(response.content)
        with xr.open_dataset(tmp_path / name) as opened:
            assert opened.sizes[axis] == WARD["k"]


def test_a_spec_may_name_a_dataset_still_being_read_and_deletion_unwinds_it(service, record):
    dataset = service.submit("datasets", paths=[record.name])
    made = service.compute("classifications", dataset=dataset["id"], method=WARD)
    assert made["id"] in refusal(service.http.delete(f"datasets/{dataset['id']}"), 409, "in_use")
    for collection, resource in ("classifications", made), ("datasets", dataset):
        assert service.stored(resource)
        assert service.http.delete(f"{collection}/{resource['id']}").status_code == 204
        assert not service.stored(resource)
        refusal(service.http.get(f"jobs/{resource['job']}"), 404, "not_found")


def test_a_file_that_is_not_netcdf_fails_its_dataset_and_what_waits_for_it(service, endless):
    # Too big to be quick, so it waits behind `endless` until the classification has been accepted.
    with (service.imports / "large.txt").open("wb") as file:
        file.truncate(2**28 + 1)
    dataset = service.submit("datasets", paths=["large.txt"])
    waiting = service.submit("classifications", dataset=dataset["id"], method=WARD)
    refusal(service.http.get(f"classifications/{waiting['id']}/catalogue"), 409, "not_ready")
    service.http.delete(f"jobs/{endless['job']}")

    error = service.get(f"classifications/{waiting['id']}", wait=PATIENCE)["error"]
    assert error["code"] == "dataset_failed"
    assert "large.txt" in error["detail"]
    assert service.get(f"jobs/{dataset['job']}").items() >= {"status": "failed", "attempts": 1}.items()
    again = service.http.post("classifications", json={"dataset": dataset["id"], "method": WARD})
    refusal(again, 409, "dataset_failed")
    eventually(lambda: not service.stored(dataset) + service.stored(waiting))


def test_retries_with_one_key_make_one_classification(service, dataset, endless):
    def post(k=4):
        spec = {"dataset": dataset["id"], "method": WARD | {"k": k}}
        return service.http.post("classifications", json=spec, headers={"Idempotency-Key": "retry"})

    before = len(service.get("classifications")["items"])
    with ThreadPoolExecutor(8) as threads:
        (address,) = set(threads.map(lambda _: post().headers["location"], range(8)))
    assert len(service.get("classifications")["items"]) == before + 1
    refusal(post(k=5), 422, "idempotency_key_reused")
    assert service.http.delete(service.url + address).status_code == 204
