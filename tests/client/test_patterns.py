"""Patterns and presets through every interface."""

import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_client import Client, ServiceError
from tests.operation import WEATHER, YEAR
from tests.service import Service

pytestmark = [pytest.mark.only("embedded"), pytest.mark.long]


def test_the_client_the_command_and_python_agree(service, tmp_path):
    days = WEATHER.sel(time=YEAR)
    own = ctc.fit(days, preset="cap", k=4).renamed({1: "=Westerly"})
    own.composites().to_netcdf(maps := tmp_path / "maps.nc")
    expected = ctc.fit(days, "patterns", patterns=maps, by="correlation").catalogue
    with Client(service.url, use_proxy=False) as client:
        dataset = client.create_dataset(days)
        preset = client.classify(dataset, preset="cap", k=4)
        found = client.classify(dataset, "patterns", patterns=maps, by="correlation")
        assert preset["spec"]["method"]["init"] == "ward"
        assert client.catalogue(preset)["type"].tolist() == own.catalogue["type"].tolist()
        assert client.catalogue(found)["name"].tolist() == expected["name"].tolist()
        assert found["provenance"]["inputs"][-1]["name"] == "maps.nc"
        with pytest.raises(ServiceError, match="`patterns` and the method `patterns` go together"):
            client.classify(dataset, "ward", k=3, patterns=maps)

    days.to_netcdf(tmp_path / "msl.nc")
    options = "--method patterns --patterns maps.nc --set method.by=correlation --out out --no-report"
    result = Service(tmp_path).run(["ctc", "classify", "msl.nc", *options.split()])
    assert result.returncode == 0, result.stderr
    assert pd.read_csv(tmp_path / "out/catalogue.csv")["type"].tolist() == expected["type"].tolist()
