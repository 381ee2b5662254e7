import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import PATIENCE

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no browser: put `chromium` on PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a service's page. A console error, or a request to another origin, then fails the test.

    With `refusals`, the server may refuse what the page asks.
    """
    faults, contexts = [], []

    def open_page(service, path="/", refusals=False, **options):
        contexts.append(browser.new_context(base_url=service.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE)
        expected = ("Failed to load resource",) if refusals else ()
        page.on(
            "console",
            lambda said: said.type != "error" or said.text.startswith(expected) or faults.append(said.text),
        )
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(f"{service.url}/") or faults.append(sent.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
