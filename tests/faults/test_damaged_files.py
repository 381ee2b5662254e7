from random import Random

import pytest

from ctc_engine.classification import model_file
from ctc_engine.datasets import read_dataset
from ctc_engine.errors import InputError
from ctc_engine.readers import Source
from ctc_engine.specs.dataset import DatasetSpec
from tests.faults.damage import flipped, originals, truncated
from tests.service import WARD

TABLE = {"table": {"quantity": "temperature"}}


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    return originals(tmp_path_factory.mktemp("originals"))


@pytest.mark.parametrize("format", ["netcdf3", "netcdf4", "grib1", "grib2", "zip", "table"])
def test_a_damaged_file_is_read_or_refused_by_name(contents, format, tmp_path):
    spec = DatasetSpec(**TABLE if format == "table" else {})

    def is_read(content, number):
        source = Source(tmp_path / str(number), "weather")
        source.path.write_bytes(content)
        try:
            read_dataset([source], spec)
        except InputError as error:
            assert "weather" in error.detail
            return False
        return True

    assert is_read(contents[format], "whole")
    assert sum(is_read(flipped(contents[format], Random(seed)), seed) for seed in range(30)) < 30
    cut = [is_read(truncated(contents[format], Random(seed)), seed + 30) for seed in range(10)]
    # What is left of a table can be a shorter table.
    assert format == "table" or not any(cut)


def test_a_grib_1_section_longer_than_its_message_never_reaches_the_parser(contents, tmp_path):
    content = bytearray(contents["grib1"])
    content[len(content) // 6 + 60] ^= 64  # The length of the second message's grid.
    (tmp_path / "weather").write_bytes(content)
    with pytest.raises(InputError, match="do not add up"):
        read_dataset([Source(tmp_path / "weather", "weather")], DatasetSpec())


@pytest.fixture(scope="module")
def model(cluster, year):
    fit = cluster.compute("classifications", dataset=year, method=WARD)["id"]
    return cluster.http.get(f"classifications/{fit}/model.nc").content


@pytest.mark.only("embedded")
def test_a_damaged_model_is_refused_or_is_the_same_model(model, tmp_path):
    def days(content, number):
        path = tmp_path / str(number)
        path.write_bytes(content)
        try:
            return model_file.load(path).catalogue.days()
        except InputError as error:
            return error.code

    whole = days(model, "whole")
    for seed in range(40):
        found = days((flipped if seed % 8 else truncated)(model, Random(seed)), seed)
        assert found in (whole, "not_a_model", "truncated_file", "unreadable_file")
    assert len(whole) == 365


@pytest.mark.only("embedded")
def test_damaged_files_fail_their_own_jobs_alone(cluster, contents):
    jobs = {
        "truncated_file": ("datasets", {"files": [cluster.upload(contents["netcdf4"][:-100])]}),
        "not_a_model": ("models", {"file": cluster.upload(contents["netcdf4"])}),
        None: ("datasets", {"files": [cluster.upload(contents["grib2"])]}),
    }
    posted = {code: cluster.submit(collection, **spec) for code, (collection, spec) in jobs.items()}
    for code, resource in posted.items():
        job = cluster.get(f"jobs/{resource['job']}", wait=60)
        assert job["status"] == ("failed" if code else "successful")
        assert (job["error"] and job["error"]["code"], job["attempts"]) == (code, 1)
