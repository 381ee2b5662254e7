"""A browser is refused with a page, and a program with a problem."""

from functools import partial

import httpx
import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from ctc_api import problems
from ctc_store.errors import Conflict, Gone
from ctc_store.records import keys
from tests.desk import bearer
from tests.pages.test_states import words
from tests.proxy import PREFIX
from tests.service import refusal

BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.mark.xdist_group("desk")
def test_each_key_that_opens_no_page_is_told_where_a_key_goes_and_shown_nothing(desk):
    expired = desk.change(keys.create, "old", "read", (), 0.001)[1]
    publishing = desk.new_key("publish", ["europe"])[1]
    for key, status, heading in [
        ({"Authorization": ""}, 401, "This server needs a key"),
        (bearer("wrong"), 401, "That key does not work"),
        (bearer(expired), 401, "That key has expired"),
        (bearer(publishing), 403, "That key cannot open pages"),
    ]:
        address = f"{desk.proxy.url}/classifications/europe"
        page = desk.http.get(address, headers=key | BROWSER)
        problem = desk.http.get(f"{desk.proxy.url}/v1/aliases", headers=key | BROWSER)
        assert page.status_code == problem.json()["status"] == status
        assert page.headers.get("www-authenticate") == problem.headers.get("www-authenticate")
        assert ("www-authenticate" in page.headers) == (status == 401)
        assert heading in page.text
        assert "paste the key as the password" in words(page.text)
        assert f'href="{PREFIX}/"' in page.text
        assert "europe" not in page.text
        refusal(desk.http.get(address, headers=key), status, problem.json()["code"])


@pytest.mark.xdist_group("desk")
def test_the_page_is_styled_without_a_key_and_leads_back_to_what_was_asked(desk, browser):
    context = browser.new_context(extra_http_headers=bearer(desk.new_key("publish", ["europe"])[1]))
    page, asked = context.new_page(), []
    page.on("request", lambda sent: asked.append(sent.url))
    page.goto(address := f"{desk.proxy.url}/classifications/europe")
    expect(page.get_by_role("link", name="Try again")).to_have_css("color", "rgb(255, 255, 255)")
    assert asked == [address]
    context.set_extra_http_headers(bearer(desk.key))
    page.get_by_role("link", name="Try again").click()
    expect(page.locator("#today")).to_be_visible()
    context.close()


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (Gone("dataset_1"), 410, "<code>ctc set-aside restore</code>"),
        (Conflict("not_ready", "<b> waits."), 409, "&lt;b&gt; waits."),
        (ZeroDivisionError("secret"), 500, "trace abc"),
    ],
)
def test_any_other_refusal_is_a_page_too(error, status, said):
    def get(path):
        client = httpx.AsyncClient(transport=httpx.ASGITransport(problems.of(error, "abc")))
        with start_blocking_portal() as portal:  # Playwright holds this thread's loop.
            return portal.call(partial(client.get, f"http://localhost{path}", headers=BROWSER))

    page = get("/datasets/x")
    assert (page.status_code, page.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert said in page.text
    assert "secret" not in page.text
    assert get("/v1/datasets/x").json()["status"] == status
