import pytest
from pydantic import ValidationError

from ctc_store.settings import Settings
from tests.desk import DASHBOARD, bearer
from tests.service import refusal

pytestmark = pytest.mark.xdist_group("desk")
ALLOWED = "access-control-allow-origin"


def from_page(origin):
    return {"Origin": origin, "Sec-Fetch-Site": "cross-site"}


def preflight(service, origin):
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type",
    }
    return service.http.options("files", headers=from_page(origin) | asked | {"Authorization": ""})


def test_a_listed_site_may_read_and_write_with_a_key_and_see_its_refusals(desk):
    assert preflight(desk, DASHBOARD).raise_for_status().headers[ALLOWED] == DASHBOARD
    made = desk.http.post("files", content=b"from a page", headers=from_page(DASHBOARD))
    assert (made.status_code, made.headers[ALLOWED]) == (201, DASHBOARD)
    assert "Location" in made.headers["access-control-expose-headers"]
    assert "access-control-allow-credentials" not in made.headers
    refused = desk.http.get("files", headers=from_page(DASHBOARD) | bearer("wrong"))
    assert (refused.status_code, refused.headers[ALLOWED]) == (401, DASHBOARD)


def test_a_kept_answer_keeps_no_permission(desk):
    hot = "classifications/europe/types"
    assert desk.http.get(hot, headers=from_page(DASHBOARD)).headers[ALLOWED] == DASHBOARD
    assert ALLOWED not in desk.http.get(hot).headers


def test_a_listed_site_cannot_ride_on_the_browsers_password(desk):
    sent = desk.http.post("files", content=b"a", headers=from_page(DASHBOARD), auth=("", desk.key))
    refusal(sent, 403, "foreign_origin")


@pytest.mark.parametrize(
    "origin", ["http://dashboard.example", f"{DASHBOARD}:8443", f"{DASHBOARD}.org", "null"]
)
def test_any_other_site_is_refused(desk, origin):
    assert ALLOWED not in preflight(desk, origin).headers
    refusal(desk.http.get("files", headers=from_page(origin)), 403, "foreign_origin")


def test_by_default_no_site_is_listed(idle):
    refused = preflight(idle, DASHBOARD)
    assert ALLOWED not in refused.headers
    refusal(refused, 403, "foreign_origin")


def test_origins_are_spelt_as_a_browser_sends_them():
    given = "HTTPS://Desk.Example:443/  http://localhost:5173"
    assert Settings(cors_origins=given).cors_origins == "https://desk.example http://localhost:5173"


@pytest.mark.parametrize(
    "given", ["*", "null", "a.example", "https://*.example", "https://a.example/app", "https://a,https://b"]
)
def test_what_is_no_origin_stops_the_start(given):
    with pytest.raises(ValidationError):
        Settings(cors_origins=given)
