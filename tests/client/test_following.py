from datetime import date

import pandas as pd
import pytest

from ctc_client import Client, ServiceError
from tests.operation import WEATHER, YEAR, ensemble

pytestmark = pytest.mark.only("embedded")


def test_runs_systems_names_and_updates_through_the_client(service):
    with Client(service.url, use_proxy=False) as client:
        dataset = client.create_dataset(WEATHER.sel(time=YEAR))
        own, other = (client.classify(dataset, "ward", k=k) for k in (4, 3))
        client.set_alias("followed", own)
        assert client.history("followed").empty
        client.rename_type(own, 1, "-NAO")
        for system, rows in ("NA", [[0, 90], [180, 270]]), ("det", [[0, 90]]):
            client.push("followed", ensemble("2002-01-01", rows), "forecast", system=system)
        members, history = client.members("followed"), client.history("followed", end=date(2002, 1, 1))
        shares = pd.crosstab([members["system"], members["date"]], members["type"], normalize="index")
        for number in shares:
            assert history[f"probability_{number}"].tolist() == shares[number].tolist()
        assert members["name"].tolist() == client.types(own)["name"][members["type"]].tolist()
        assert client.history(own, "det", valid="2002-01-02").index.tolist() == [
            ("det", "2002-01-01T00:00", "2002-01-02")
        ]

        *_, last = client.updates("followed")
        client.set_systems("followed", ["det"])
        assert client.systems("followed")["preferred"].to_dict() == {"det": True, "NA": False}
        with pytest.raises(ServiceError, match="'dte' is none of them"):
            client.forecast("followed", ensemble("2002-01-01", [[0]]), system="dte", wait=False)
        with pytest.raises(ServiceError, match="numbers mean"):
            client.set_alias("followed", other)
        client.set_alias("followed", other, force=True)
        news = client.updates("followed", last["cursor"], follow=True)
        assert [next(news)["kind"] for _ in range(2)] == ["systems", "alias"]
        assert client.alias_history("followed")["forced"].tolist() == [False, True]
        client.delete_alias("followed")
        for resource in dataset, own:
            client.rename(resource, "Renamed")
            assert client.get(resource)["name"] == "Renamed"
