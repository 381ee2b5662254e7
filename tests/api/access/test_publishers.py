"""A `publish` key does what a cron job needs, and nothing else."""

import httpx
import pytest

from tests.desk import RECORD, bearer, run_of
from tests.operation import content, dated, documented
from tests.servers import PATIENCE
from tests.service import WARD, refusal

pytestmark = pytest.mark.xdist_group("desk")


@pytest.fixture(scope="module")
def target(desk):
    dataset = desk.compute("datasets", files=[desk.upload(content(RECORD[:365]))])["id"]
    id = desk.compute("classifications", dataset=dataset, method=WARD)["id"]
    desk.http.put("aliases/daily", json={"classification": id}).raise_for_status()
    return id


@pytest.fixture(scope="module")
def secret(desk, target):
    return desk.new_key("publish", ["daily", "not-yet-made"])[1]


@pytest.fixture
def cron(desk, secret):
    with httpx.Client(
        base_url=f"{desk.url}/v1", headers=bearer(secret), timeout=PATIENCE, trust_env=False
    ) as http:
        yield http


def test_both_recipes_publish_through_the_proxy_and_leave_nothing_behind(desk, secret, target):
    (desk.folder / "push.sh").write_text(documented("forecasting.md", "With curl alone"))
    for name, maps in ("first", dated(RECORD[:1], "2020-01-01")), ("second", dated(RECORD[:1], "2020-01-02")):
        (desk.folder / name).write_bytes(content(maps))
    (desk.folder / "run").write_bytes(content(run_of("2020-01-03")))
    before = desk.get("files")
    for command in (
        "ctc push first --to daily --as final",
        "sh push.sh daily provisional second",
        "ctc push run --to daily --as forecast --set system=model",
    ):
        done = desk.run(["env", f"CTC_URL={desk.proxy.url}", f"CTC_API_KEY={secret}", *command.split()])
        assert done.returncode == 0, done.stderr
    days = desk.get("classifications/daily/catalogue", start="2020-01-01", end="2020-01-03")["days"]
    assert [day["status"] for day in days] == ["final", "provisional", "forecast"]
    assert desk.get("files") == before
    assert desk.get("classifications/daily/assignments")["items"] == []


def test_every_other_request_is_refused_even_for_its_own_alias(desk, cron):
    allowed = set()
    for name, (method, path, operation) in desk.operations.items():
        given = {
            one["name"]: desk.with_ids(one["example"])
            for one in operation.get("parameters", ())
            if one["required"]
        }
        if path.startswith("/v1/classifications/{id}"):
            refusal(cron.request(method, desk.url + path.format(**given)), 403, "publish_only_key")
            given["id"] = "daily"
        if path.startswith("/v1/aliases/{name}"):
            given["name"] = "daily"
        if cron.request(method, desk.url + path.format(**given)).status_code != 403:
            allowed.add(name)
    own = {f"{verb}_{kind}" for verb in ("create", "get", "delete") for kind in ("assignment", "forecast")}
    checks = {"get_classification", "get_catalogue", "get_day", "get_latest_day", "get_run"}
    assert allowed == own | checks | {"upload_file", "check_alive", "check_ready"}
    for page in "/", "/classifications/daily", "/docs", "/openapi.json":
        refusal(cron.get(desk.url + page), 403, "publish_only_key")


def test_the_requests_of_others_are_not_there_for_it(desk, cron):
    theirs = desk.compute("classifications/daily/assignments", files=[desk.ids["ANALYSIS_FILE_ID"]])
    for method in "GET", "DELETE":
        refusal(cron.request(method, f"assignments/{theirs['id']}"), 404, "not_found")
    desk.http.delete(f"assignments/{theirs['id']}").raise_for_status()


def test_it_reads_no_data_but_its_own_uploads(desk, cron):
    own = {"files": [cron.post("files", content=b"its own").json()["id"]]}
    theirs, final = {"files": [desk.ids["FILE_ID"]]}, {"publish": "final"}
    for collection, body, status, code in (
        ("assignments", own, 403, "publish_only_key"),
        ("assignments", final | {"paths": ["*.nc"]}, 403, "publish_only_key"),
        ("assignments", final | {"urls": [f"{desk.url}/a.nc"]}, 403, "publish_only_key"),
        ("assignments", final | {"dataset": desk.ids["DATASET_ID"]}, 403, "publish_only_key"),
        ("assignments", final | theirs, 422, "unknown_input"),
        ("forecasts", own | {"model_climatology": {"paths": ["absent"]}}, 403, "publish_only_key"),
        ("forecasts", own | {"model_climatology": theirs}, 422, "unknown_input"),
    ):
        refusal(cron.post(f"classifications/daily/{collection}", json=body), status, code)


def test_it_shares_no_holder_or_idempotency_key_with_others(desk, cron):
    same = {"params": {"holder": "job"}, "headers": {"Idempotency-Key": "today"}}
    id = desk.http.post("files", content=b"held by another", **same).json()["id"]
    assert cron.post("files", content=b"other bytes", **same).status_code == 201
    assert cron.delete(f"files/{id}", params=same["params"]).status_code == 204
    assert desk.get(f"files/{id}")["id"] == id
