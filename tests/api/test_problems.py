import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.service import WARD, Service, refusal


def check(service, line, body, status, code, named):
    before = service.get("jobs")
    assert named in refusal(service.http.request(*line.split(), json=body), status, code)
    assert service.get("jobs") == before


@pytest.mark.parametrize(
    ("line", "body", "status", "code", "named"),
    [
        ("GET nowhere", None, 404, "not_found", "/v1/nowhere"),
        ("GET datasets/absent", None, 404, "not_found", "absent"),
        ("GET jobs/absent/events", None, 404, "not_found", "absent"),
        ("GET studies/absent/report", None, 404, "not_found", "absent"),
        ("GET studies/a/plots/x.png", None, 404, "not_found", "agreement"),
        ("PUT datasets", None, 405, "method_not_allowed", "PUT"),
        ("POST datasets", {"paths": ["*.nc"]}, 422, "imports_disabled", "CTC_IMPORT_DIR"),
        ("POST datasets", {"files": ["absent"]}, 422, "unknown_input", "absent"),
        ("POST classifications", {"dataset": "absent", "method": WARD}, 422, "unknown_input", "absent"),
        ("POST evaluations", {"classifications": ["absent"]}, 422, "unknown_input", "absent"),
        ("POST studies", {"dataset": "absent", "methods": [WARD]}, 422, "unknown_input", "absent"),
    ],
)
def test_a_request_for_what_is_not_there_names_it(idle, line, body, status, code, named):
    check(idle, line, body, status, code, named)


@pytest.mark.parametrize(
    ("line", "body", "named"),
    [
        ("GET datasets/a%00b", None, "id"),
        ("GET datasets?limt=3", None, "limt"),
        ("GET datasets?limit=3&limit=4", None, "'limit' more than once"),
        ("GET datasets?cursor=x", None, "cursor: give `next`"),
        ("GET classifications/a/catalogue/2001-3-5", None, "date: give a date as YYYY-MM-DD"),
        ("GET classifications/a/catalogue?as_of=20260131", None, "as_of: give a time and its zone"),
        ("GET classifications/a/verification?as_of=2026-01-31T06:00:00+01:00", None, "%2B"),
        ("GET classifications/a/plots/composites.gif", None, "svg"),
        ("GET evaluations/a?format=csv&table=x", None, "rankings"),
        ("GET evaluations/a?table=metrics", None, "format=csv"),
        ("POST datasets?wait=-1", {"files": ["a"]}, "wait"),
        ("POST datasets", {}, "`files`, `paths` and `urls`"),
        ("POST datasets", {"files": ["/data/a.nc"]}, "files.0: give an id"),
        ("POST classifications", {"dataset": "a", "method": WARD, "sead": 1}, "sead"),
        ("POST classifications", {"dataset": "a", "method": {"name": "pct", "k": 9}}, "even"),
        ("POST classifications", {"dataset": "a", "method": {"name": "x"}}, "kmeans"),
        ("POST evaluations", {"classifications": []}, "classifications"),
        ("POST evaluations", {"classifications": ["a", "a"]}, "once"),
        ("POST evaluations", {"classifications": list(map(str, range(51)))}, "50"),
        ("POST evaluations", {"classifications": ["a"], "surface": [{"dataset": "a"}] * 11}, "10"),
        ("POST studies", {"dataset": "a"}, "preset or methods"),
        ("POST studies", {"dataset": "a", "methods": [WARD | {"kk": 1}]}, "kk"),
        ("POST studies", {"dataset": "a", "methods": [WARD | {"label": "\0"}]}, "label"),
        ("PATCH classifications/a/types/1", {"name": " "}, "name"),
        ("PATCH classifications/a/types/1", {"name": "a\0b"}, "name"),
        ("PATCH classifications/a/types/1", {"name": "a\uffff"}, "name"),
        ("PATCH classifications/a/types/1", {"name": "a" * 81}, "80"),
    ],
)
def test_an_invalid_request_is_a_problem_that_names_the_cause(idle, line, body, named):
    check(idle, line, body, 422, "invalid_request", named)


def test_a_browser_gets_a_page_for_an_unknown_address_outside_the_api(idle):
    browser = {"Accept": "text/html,*/*;q=0.8"}
    page = idle.http.get(f"{idle.url}/nowhere", headers=browser)
    assert (page.status_code, page.headers["content-type"]) == (404, "text/html; charset=utf-8")
    refusal(idle.http.get(f"{idle.url}/nowhere"), 404, "not_found")
    refusal(idle.http.get("nowhere", headers=browser), 404, "not_found")


def test_a_body_that_is_not_json_is_explained(idle):
    form = idle.http.post("datasets", data={"a": "b"})
    assert "Content-Type" in refusal(form, 415, "unsupported_media_type")
    broken = idle.http.post("datasets", content=b"{", headers={"Content-Type": "application/json"})
    assert "not JSON" in refusal(broken, 422, "invalid_request")


def test_faults_of_the_server_are_problems_without_internals(tmp_path):
    with Service(tmp_path, ["ctc", "serve", "--no-worker"]) as service:
        shutil.rmtree(service.data / "uploads")
        detail = refusal(service.http.post("files", content=b"a"), 500, "internal_error")
        assert str(tmp_path) not in detail
        service.printed(detail.split("trace ")[1].split()[0])

        with closing(sqlite3.connect(service.data / "ctc.sqlite")) as database:
            database.execute("DROP TABLE identity")
        refusal(service.http.get(f"{service.url}/readyz"), 503, "database_unavailable")
        assert service.http.get(f"{service.url}/healthz").status_code == 200
