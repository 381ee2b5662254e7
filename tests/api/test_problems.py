import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.service import WARD, Service, refusal


@pytest.mark.parametrize(
    ("line", "body", "status", "code", "named"),
    [
        ("GET nowhere", None, 404, "not_found", "/v1/nowhere"),
        ("GET datasets/absent", None, 404, "not_found", "absent"),
        ("GET jobs/absent/events", None, 404, "not_found", "absent"),
        ("GET datasets/a%00b", None, 422, "invalid_request", "id"),
        ("PUT datasets", None, 405, "method_not_allowed", "PUT"),
        ("GET datasets?limt=3", None, 422, "invalid_request", "limt"),
        ("GET datasets?cursor=x", None, 422, "invalid_request", "cursor"),
        ("POST datasets?wait=-1", {"files": ["a"]}, 422, "invalid_request", "wait"),
        ("POST datasets", {}, 422, "invalid_request", "`files` or `paths`"),
        ("POST datasets", {"files": ["absent"]}, 422, "unknown_input", "absent"),
        ("POST datasets", {"paths": ["*.nc"]}, 422, "imports_disabled", "CTC_IMPORT_DIR"),
        ("POST classifications", {"dataset": "absent", "method": WARD}, 422, "unknown_input", "absent"),
        ("POST classifications", {"dataset": "a", "method": WARD, "sead": 1}, 422, "invalid_request", "sead"),
        (
            "POST classifications",
            {"dataset": "a", "method": {"name": "pct", "k": 9}},
            422,
            "invalid_request",
            "even",
        ),
        ("POST classifications", {"dataset": "a", "method": {"name": "x"}}, 422, "invalid_request", "kmeans"),
        ("POST evaluations", {"classifications": []}, 422, "invalid_request", "classifications"),
        ("POST evaluations", {"classifications": ["a", "a"]}, 422, "invalid_request", "once"),
        ("POST evaluations", {"classifications": list(map(str, range(51)))}, 422, "invalid_request", "50"),
        ("POST evaluations", {"classifications": ["absent"]}, 422, "unknown_input", "absent"),
        (
            "POST evaluations",
            {"classifications": ["a"], "surface": [{"dataset": "a"}] * 11},
            422,
            "invalid_request",
            "10",
        ),
        ("GET evaluations/a?format=csv&table=x", None, 422, "invalid_request", "rankings"),
        ("GET evaluations/a?table=metrics", None, 422, "invalid_request", "format=csv"),
        ("POST studies", {"dataset": "a"}, 422, "invalid_request", "preset or methods"),
        ("POST studies", {"dataset": "absent", "methods": [WARD]}, 422, "unknown_input", "absent"),
        ("POST studies", {"dataset": "a", "methods": [WARD | {"kk": 1}]}, 422, "invalid_request", "kk"),
        (
            "POST studies",
            {"dataset": "a", "methods": [WARD | {"label": "\0"}]},
            422,
            "invalid_request",
            "label",
        ),
        ("GET studies/absent/report", None, 404, "not_found", "absent"),
        ("GET studies/a/plots/x.png", None, 404, "not_found", "agreement"),
        ("GET classifications/a/plots/composites.gif", None, 422, "invalid_request", "svg"),
        ("PATCH classifications/a/types/1", {"name": " "}, 422, "invalid_request", "name"),
        ("PATCH classifications/a/types/1", {"name": "a\0b"}, 422, "invalid_request", "name"),
        ("PATCH classifications/a/types/1", {"name": "a\uffff"}, 422, "invalid_request", "name"),
        ("PATCH classifications/a/types/1", {"name": "a" * 81}, 422, "invalid_request", "80"),
    ],
)
def test_a_bad_request_is_a_problem_that_names_the_cause(idle, line, body, status, code, named):
    before = idle.get("jobs")
    assert named in refusal(idle.http.request(*line.split(), json=body), status, code)
    assert idle.get("jobs") == before


def test_a_body_that_is_not_json_is_explained(idle):
    assert "Content-Type" in refusal(
        idle.http.post("datasets", data={"a": "b"}), 415, "unsupported_media_type"
    )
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
