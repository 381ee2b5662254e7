"""Every request works as `/docs` shows it."""

import pytest

from tests.desk import RECORD
from tests.operation import content

pytestmark = pytest.mark.xdist_group("desk")


def named(desk, *methods):
    return [name for name, (method, *_) in desk.operations.items() if method in methods]


def test_every_read_answers_in_a_media_type_that_it_declares(desk):
    for name in named(desk, "GET"):
        declared = desk.operations[name][2]["responses"]["200"]["content"]
        assert desk.follow(name).headers["content-type"].partition(";")[0] in declared, name


def test_every_body_is_accepted_and_its_job_succeeds(desk, monkeypatch):
    # Two years are enough for the fits, which take most of the time.
    short = desk.compute("datasets", files=[desk.upload(content(RECORD[:730]))])["id"]
    for name in named(desk, "POST", "PUT", "PATCH"):
        with monkeypatch.context() as patch:
            if name in ("create_classification", "create_study"):
                patch.setitem(desk.ids, "DATASET_ID", short)
            for title in desk.examples(name):
                assert desk.follow(name, title).json()


def test_an_ending_is_a_format_but_not_in_an_alias(desk):
    desk.follow("put_alias", name="types.csv")
    assert desk.get("classifications/types.csv")["id"] == desk.ids["CLASSIFICATION_ID"]
    address, query = "classifications/types.csv/catalogue", {"start": "2025-12-01"}
    by_ending = desk.http.get(f"{address}.csv", params=query)
    assert by_ending.text.splitlines()[1].startswith("2025-12-01,")
    assert by_ending.text == desk.http.get(address, params=query | {"format": "csv"}).text
    assert desk.http.get(f"{address}.parquet").status_code == 422
