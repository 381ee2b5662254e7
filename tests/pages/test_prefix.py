"""Behind a real proxy that serves ctc under a path of its own."""

import re
from html import unescape
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect
from pydantic import ValidationError

from ctc_client import Client
from ctc_store.settings import Settings
from tests.desk import bearer
from tests.proxy import PREFIX
from tests.service import refusal

pytestmark = pytest.mark.xdist_group("desk")


def test_every_link_and_command_of_every_page_leads_through_the_proxy(desk):
    base = desk.proxy.url
    seen, left = set(), {f"{base}/", f"{base}/docs", f"{base}/classifications/absent"}
    kinds = set()
    while left:
        seen.add(address := left.pop())
        page = desk.http.get(address)
        assert page.status_code == (404 if address.endswith("absent") else 200), address
        if page.headers["content-type"].startswith("text/html"):
            assert f"{desk.url}/" not in page.text
            for written in re.findall(r'(?:href|src)="(?!data:)([^"#]+)', page.text):
                link = urljoin(address, unescape(written))
                assert link.startswith(f"{base}/"), address
                # Figures are slow to draw, and their addresses are made as the others are.
                # Each day leads to the next without end, so one stands for all, as does one id's subpage.
                kind = re.sub(r"\d{4}-\d\d-\d\d|classification_\w+/", "", link)
                if "/v1/" not in link and kind not in kinds:
                    kinds.add(kind)
                    left |= {link} - seen
    assert f"{base}/studies/{desk.ids['STUDY_ID']}" in seen


def test_locations_redirects_and_the_document_have_the_prefix_whether_or_not_the_proxy_keeps_it(desk):
    for base in desk.proxy.url, desk.url + PREFIX:
        made = desk.http.post(f"{base}/v1/files", content=b"a", headers={"Idempotency-Key": "prefixed"})
        assert made.headers["location"] == f"{PREFIX}/v1/files/{made.json()['id']}"
        assert desk.http.get(f"{base}/v1/files/").headers["location"] == f"{desk.proxy.url}/v1/files"
        assert desk.http.get(f"{base}/openapi.json").json()["servers"] == [{"url": PREFIX}]
        assert desk.http.get(f"{base}/readyz", headers={"Authorization": ""}).status_code == 200
        refusal(desk.http.get(f"{base}/v1/absent", headers={"Accept": "text/html"}), 404, "not_found")


def test_the_client_works_through_it(desk):
    with Client(desk.proxy.url, desk.key, use_proxy=False) as client:
        assert client.get("europe")["id"] == desk.ids["CLASSIFICATION_ID"]
        assert len(client.catalogue("europe", start="2025-12-01", end="2025-12-31")) == 31


def test_a_browser_tries_a_request_from_the_docs(desk, visit):
    page = visit(SimpleNamespace(url=desk.proxy.url), f"{PREFIX}/docs", extra_http_headers=bearer(desk.key))
    page.get_by_text("List Aliases").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"europe"')
    assert desk.proxy.strays == []


@pytest.mark.parametrize(
    "given", ["/ctc", "https://a.example/v1", "https://a.example/a/../b", "https://a.example/?a"]
)
def test_an_address_that_cannot_work_stops_the_start(given):
    with pytest.raises(ValidationError):
        Settings(public_url=given)
