"""A service as it runs in production, with keys and behind a proxy, that holds one of everything.

It is filled by the examples of its own OpenAPI document, from a synthetic record.
"""

import json
import re
from contextlib import closing, contextmanager

import httpx
import pytest

from ctc_engine.synthetic import pressure
from ctc_store.records import keys
from ctc_store.settings import Settings
from ctc_store.store import Store
from tests.operation import content, dated, ensemble, hindcast
from tests.proxy import proxying
from tests.servers import PATIENCE, eventually
from tests.service import WARD, Service

RECORD = pressure("2014-01-01", 4383, step=10)
DASHBOARD = "https://dashboard.example"


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


class Desk(Service):
    def change(self, change, *arguments):
        settings = Settings(data_dir=self.data, database_url=self.env.get("CTC_DATABASE_URL"))
        with closing(Store(settings)) as store, store.database.write() as connection:
            return change(connection, *arguments)

    def new_key(self, scope, aliases=(), seconds=None):
        """Its id and itself, once the server knows it."""
        id, secret = self.change(keys.create, scope, scope, aliases, seconds)
        eventually(lambda: self.http.get("methods", headers=bearer(secret)).status_code != 401)
        return id, secret

    def fill(self):
        """Set `ids`, by the word that stands for each in the examples."""
        self.document = self.http.get(f"{self.url}/openapi.json").json()
        self.operations = {
            operation["operationId"]: (method.upper(), path, operation)
            for path, methods in self.document["paths"].items()
            for method, operation in methods.items()
        }
        self.ids = ids = {
            "FILE_ID": self.upload(content(RECORD)),
            "ANALYSIS_FILE_ID": self.upload(content(dated(RECORD[:33], "2026-01-01"))),
            "FORECAST_FILE_ID": self.upload(content(run_of("2026-02-01"))),
            "REFORECAST_FILE_ID": self.upload(content(_past_runs())),
        }
        ids["DATASET_ID"] = self.follow("create_dataset").json()["id"]
        dataset = {"dataset": ids["DATASET_ID"]}
        study = self.compute("studies", **dataset, methods=[WARD | {"k": [3, 4]}], surface=[dataset])
        ids |= {"STUDY_ID": study["id"], "JOB_ID": study["job"], "EVALUATION_ID": study["evaluation"]}
        ids["CLASSIFICATION_ID"] = self.compute("classifications", **dataset, method=WARD, regimes={})["id"]
        ids["MODEL_FILE_ID"] = self.upload(self.follow("get_model").content)
        self.follow("put_alias")
        for system in "ecmwf", "gefs":  # Runs that the last days of the record verify.
            past = [self.upload(content(run_of(f"2025-12-{day}"))) for day in (10, 11, 12)]
            self.compute("classifications/europe/forecasts", files=past, system=system)
        for name, title in _FILLING.items():
            ids[f"{name.removeprefix('create_').upper()}_ID"] = self.follow(name, title).json().get("id")

    def examples(self, name):
        """An operation's bodies, by title."""
        content = self.operations[name][2].get("requestBody", {}).get("content", {})
        return {
            title: one["value"]
            for title, one in content.get("application/json", {}).get("examples", {}).items()
        }

    def with_ids(self, example):
        return json.loads(re.sub(r"\b[A-Z_]+_ID\b", lambda word: self.ids[word[0]], json.dumps(example)))

    def follow(self, name, title=None, /, **instead):
        """Make a request as the document shows it, and see that it and any job of its succeed."""
        method, path, operation = self.operations[name]
        given = {"path": {}, "query": {}}
        for parameter in operation.get("parameters", ()):
            if parameter["required"]:
                given[parameter["in"]][parameter["name"]] = instead.get(parameter["name"]) or self.with_ids(
                    parameter["example"]
                )
        if computes := "202" in operation["responses"]:
            given["query"]["wait"] = PATIENCE
        elif any(parameter["name"] == "wait" for parameter in operation.get("parameters", ())):
            given["query"]["wait"] = 0  # Or a stream would not end.
        bodies = self.examples(name)
        body = self.with_ids(bodies[title or next(iter(bodies))]) if bodies else None
        answer = self.http.request(
            method, self.url + path.format(**given["path"]), params=given["query"], json=body
        )
        assert answer.is_success, (name, title, answer.text)
        assert not computes or answer.json()["status"] == "successful", (name, title, answer.json()["error"])
        return answer


_FILLING = {
    "create_assignment": "Publish new days",
    "create_forecast": None,
    "create_reforecast": None,
    "create_composite": None,
    "create_impact": None,
    "create_projection": None,
    "create_lamb_grid": None,
}


def run_of(start):
    """Three members of ten days, on the record's grid."""
    return ensemble(start, [range(first, first + 10) for first in (0, 50, 100)]).sel(
        lat=RECORD.lat, lon=RECORD.lon
    )


def _past_runs():
    runs = hindcast([f"{year}-02-01" for year in range(2014, 2024)], [[[row, row + 1]] for row in range(10)])
    return runs.sel(lat=RECORD.lat, lon=RECORD.lon)


@contextmanager
def opened(folder, **settings):
    (imports := folder / "imports").mkdir()
    (imports / "record.nc").write_bytes(content(RECORD[:400]))
    with proxying() as proxy:
        settings |= {"import_dir": imports, "public_url": proxy.url, "cors_origins": DASHBOARD}
        desk = Desk(folder, ["ctc", "serve"], **settings)
        desk.proxy = proxy
        desk.key = desk.run(["ctc", "keys", "create", "admin", "--scope", "write"]).stdout.strip()
        with desk:
            proxy.upstream = httpx.URL(desk.url).port
            desk.http.headers.update(bearer(desk.key))
            desk.fill()
            yield desk


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """Shared by the tests of the group `desk`, so delete nothing that `ids` names."""
    with opened(tmp_path_factory.mktemp("desk")) as desk:
        yield desk
