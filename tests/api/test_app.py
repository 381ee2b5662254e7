import re
import sys

import psutil
import pytest

from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.methods import METHODS
from ctc_engine.specs.study import StudySpec


def test_the_docs_page_loads_only_from_the_server(idle):
    page = idle.http.get(f"{idle.url}/docs").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(links) >= 2
    assert "://" not in page
    assert '"validatorUrl": null' in page
    for link in links:
        assert idle.http.get(idle.url + link).status_code == 200


def test_every_example_in_the_docs_is_accepted(service, dataset, classification, endless):
    paths = service.get(f"{service.url}/openapi.json")["paths"]
    ids = {"dataset": dataset["id"], "files": dataset["spec"]["files"]}
    ids["classifications"] = [classification["id"]]
    for collection in "datasets", "classifications", "evaluations", "studies":
        body = paths[f"/v1/{collection}"]["post"]["requestBody"]["content"]["application/json"]
        assert len(body["examples"]) >= 2
        for example in body["examples"].values():
            spec = {key: ids.get(key, given) for key, given in example["value"].items()}
            made = service.submit(collection, **spec)
            service.http.delete(f"{collection}/{made['id']}").raise_for_status()


def test_each_method_is_described_by_its_schema(idle):
    methods = {method["name"]: method["parameters"] for method in idle.get("methods")["methods"]}
    assert methods.keys() == METHODS.keys()
    assert methods["kmeans"]["required"] == ["k"]


def test_each_preset_of_a_classification_is_listed_with_what_it_sets(idle):
    presets = idle.get("methods")["classification_presets"]
    assert [preset["name"] for preset in presets] == ["winter_regimes", "year_round_regimes", "cap"]
    for preset in presets:
        named = ClassificationSpec(preset=preset["name"])
        assert named.model_copy(update={"preset": None}) == ClassificationSpec(**preset["spec"])


def test_each_preset_is_listed_with_methods_that_a_study_accepts(idle):
    presets = idle.get("methods")["presets"]
    assert [preset["name"] for preset in presets] == ["method_comparison", "kmeans_vs_som"]
    for preset in presets:
        labels = {one.label for one in StudySpec(methods=preset["methods"]).members()}
        assert set(preset["featured"]) <= labels


@pytest.mark.skipif(sys.platform != "linux", reason="listing a process's libraries needs /proc")
def test_the_api_process_loads_no_reader_or_compiler(service, classification):
    for ending in "composites.nc", "plots/frequency.svg":
        service.http.get(f"classifications/{classification['id']}/{ending}").raise_for_status()
    libraries = " ".join(region.path for region in psutil.Process(service.processes[0].pid).memory_maps())
    assert "pydantic_core" in libraries
    assert not re.search("netCDF4|h5py|pandas|numba|matplotlib", libraries)
