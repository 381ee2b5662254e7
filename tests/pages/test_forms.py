"""The whole job in a real browser, by clicks and typing alone."""

import json
import re
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ctc_engine.specs.methods import METHODS
from ctc_engine.text import titles
from tests.desk import bearer
from tests.operation import WEATHER, YEAR, content, dated, ensemble, fit, upload
from tests.proxy import proxying
from tests.servers import eventually
from tests.service import ENDLESS, Service

MARKUP = "<img src=x onerror=alert(1)>'\""
embedded = pytest.mark.only("embedded")


def file(name, held):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": held}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def field(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true")


def fault_of(page, label):
    return (
        field(page, label).locator("xpath=ancestor::div[contains(@class, 'field ')][1]").locator("> .fault")
    )


def request_shown(page, *holding):
    """The body, once the page has caught up with the form."""
    request = page.locator(".equivalents code").last
    for text in holding:
        expect(request).to_contain_text(text)
    return json.loads(re.search("--json '(.*)'", request.inner_text(), re.DOTALL)[1])


@pytest.fixture(params=["without a key", "with a key", "behind a proxy"])
def empty(request, tmp_path):
    """Where an empty server is, and what the browser's user gives as a password."""
    with ExitStack() as stack:
        proxy = stack.enter_context(proxying()) if request.param == "behind a proxy" else None
        service, options = (
            Service(tmp_path, ["ctc", "serve"], **({"public_url": proxy.url} if proxy else {})),
            {},
        )
        if request.param != "without a key":
            key = service.run(["ctc", "keys", "create", "me", "--scope", "write"]).stdout.strip()
            options["http_credentials"] = {"username": "me", "password": key}
        stack.enter_context(service)
        if proxy:
            proxy.upstream = httpx.URL(service.url).port
        yield proxy or service, options
        assert not proxy or proxy.strays == []


def test_from_an_empty_server_to_maps_a_name_a_study_and_a_forecast(empty, visit):
    server, options = empty
    page = visit(server, f"{server.url}/", **options)
    follow(page, "Choose files")
    with page.expect_file_chooser() as chooser:
        field(page, "Files").click()
    chooser.value.set_files(file("record.nc", content(WEATHER.sel(time=YEAR))))
    press(page, "Read the files")
    expect(page.locator(".figures")).to_contain_text("365")
    dataset = page.url

    follow(page, "Classify it")
    press(page, "Classify")
    expect(page.locator("#types tbody tr")).to_have_count(9)
    maps = page.locator("#types img").first
    maps.scroll_into_view_if_needed()
    maps.evaluate("picture => picture.decode()")
    page.get_by_text("Name the types").click()
    field(page, "Type 2").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#types tbody th").nth(1)).to_have_text(f"Type 2: {MARKUP}")

    follow(page, "Add a forecast")
    run = ensemble(str(np.datetime64("today")), [[1, 2, 3], [1, 2, 3], [100, 101, 102]])
    field(page, "Files").set_input_files(file("run.nc", content(run)))
    field(page, "System").fill("model")
    press(page, "Type the forecast")
    follow(page, "See the forecast")
    expect(page.locator("#forecast")).to_contain_text("model")
    expect(page.locator("#forecast table").first.locator("tbody tr")).to_have_count(3)

    page.goto(dataset)
    follow(page, "Compare methods in a study")
    field(page, "Types (k)").first.fill("3, 4")
    press(page, "Run the study")
    expect(page.locator("#members a")).to_have_text(["kmeans k=3", "kmeans k=4", "ward k=9"])
    expect(page.locator("#conclusions")).to_contain_text("The 3 classifications have 3 to 9 types")


@embedded
def test_a_dropped_file_is_refused_beside_the_control_that_settles_it_and_the_mended_one_takes_its_place(
    service, visit
):
    both = WEATHER[:30].to_dataset(name="first").assign(second=WEATHER[:30])
    page = visit(service, "/new/dataset")
    dropped = page.evaluate_handle("new DataTransfer()")
    add = "(dropped, bytes) => dropped.items.add(new File([new Uint8Array(bytes)], 'two.nc'))"
    dropped.evaluate(add, list(content(both)))
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".uploads")).to_contain_text("two.nc")
    press(page, "Read the files")
    expect(fault_of(page, "Variable")).to_contain_text("It holds several variables")
    expect(field(page, "Variable")).to_be_focused()
    failed = page.url.rpartition("/")[2]
    page.keyboard.type("second")
    page.keyboard.press("Enter")
    expect(page.locator(".facts")).to_contain_text("second")
    assert service.http.get(f"datasets/{failed}").status_code == 404


@embedded
def test_a_record_is_not_read_while_one_of_its_files_is_missing(service, visit):
    page = visit(service, "/new/dataset", refusals=True)
    before = service.get("datasets")["items"]
    field(page, "Files").set_input_files([file("whole.nc", content(WEATHER[:30])), file("empty.nc", b"")])
    press(page, "Read the files")
    expect(fault_of(page, "Files")).to_contain_text("Not every file has arrived")
    expect(page.locator(".uploads li").nth(1)).to_contain_text("It is empty")
    assert service.get("datasets")["items"] == before


@embedded
def test_every_method_is_offered_and_its_defaults_are_left_unsaid(service, dataset, visit):
    page = visit(service, f"/new/classification?dataset={dataset['id']}")
    for name, method in METHODS.items():
        field(page, "Method").select_option(label=titles.method(name))
        assert request_shown(page, f'"name": "{name}"')["method"].keys() <= {"name", "k", "centre"}
        labels = page.locator(".union label, .union legend").count()
        assert labels >= len(method.model_fields), name


@embedded
def test_a_keyboard_alone_fills_a_form_and_its_faults_stand_by_their_fields(service, dataset, visit):
    page = visit(service, f"/new/classification?dataset={dataset['id']}")

    def tab_to(label):
        target = field(page, label).first
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("one => one === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {label}")

    tab_to("Method")
    page.keyboard.type("Ward")
    for label, typed in ("Types (k)", "four"), ("South", "45"), ("North", "55"), ("West", "-5"):
        tab_to(label)
        page.keyboard.type(typed)
    tab_to("Mar")
    page.keyboard.press("Space")
    tab_to("Start")
    page.keyboard.type("1.1.2001\n")
    expect(fault_of(page, "Types (k)")).to_contain_text("This is not a number")
    expect(fault_of(page, "East")).to_have_text("This is needed.")
    expect(fault_of(page, "Start")).to_contain_text("YYYY-MM-DD")
    for label, typed in ("Types (k)", "4"), ("East", "10"), ("Start", "2001-01-01"):
        tab_to(label)
        page.keyboard.type(typed)
    page.keyboard.press("Enter")
    expect(page.locator("#types tbody tr")).to_have_count(4)
    selection = service.get(page.url.removeprefix(f"{service.url}/"))["spec"]["selection"]
    assert selection["region"] == {"south": 45, "north": 55, "west": -5, "east": 10}
    assert (selection["months"], selection["period"]["start"]) == ([3], "2001-01-01")


@embedded
def test_a_preset_and_a_drawn_region_give_a_command_that_makes_the_same_catalogue(service, visit):
    name = "it's $(exit 1).nc"
    (service.folder / name).write_bytes(held := content(WEATHER[:400]))
    period = {"end": "2001-12-31"}
    dataset = service.compute("datasets", files=[service.upload(held, name)], period=period)
    page = visit(service, f"/new/classification?dataset={dataset['id']}")
    field(page, "Preset").select_option(label="Year round regimes")
    field(page, "Preset").select_option(label="Winter regimes")
    expect(field(page, "Dec")).to_be_checked()
    field(page, "Leading EOFs (pca)").fill("")
    page.locator(".map").scroll_into_view_if_needed()
    frame = page.locator(".map").bounding_box()
    page.mouse.move(frame["x"] + 0.25 * frame["width"], frame["y"] + 0.25 * frame["height"])
    page.mouse.down()
    page.mouse.move(frame["x"] + 0.75 * frame["width"], frame["y"] + 0.75 * frame["height"], steps=2)
    page.mouse.up()
    expect(page.locator(".map .coasts")).to_have_attribute("d", re.compile("^M"))
    body = request_shown(page, "region", "null")
    box, extent = body["selection"]["region"], dataset["report"]["extent"]
    assert extent["south"] < box["south"] < box["north"] < extent["north"]
    assert extent["west"] < box["west"] < box["east"] < extent["east"]
    assert (body["preprocessing"], "regimes" in body) == ({"anomaly": "seasonal", "pca": None}, False)

    done = service.run(["sh", "-ec", page.locator(".equivalents code").first.inner_text() + " --no-report"])
    assert done.returncode == 0, done.stderr
    press(page, "Classify")
    expect(page.locator("#types tbody tr")).to_have_count(4)
    served = service.get(f"{page.url.removeprefix(f'{service.url}/')}/catalogue")["days"]
    local = pd.read_csv(service.folder / "results/catalogue.csv").dropna(subset="type")
    assert {day["date"]: day["type"] for day in served if day["type"]} == dict(local[["date", "type"]].values)


@embedded
def test_renaming_an_alias_new_days_and_deleting_with_a_confirmation(service, visit):
    id = fit(service)
    page = visit(service, f"/classifications/{id}", refusals=True)
    press(page, "Rename")
    page.keyboard.type("given up")
    page.keyboard.press("Escape")
    press(page, "Rename")
    expect(field(page, "Name")).to_have_value("")
    page.keyboard.type(f"{MARKUP}\n")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    press(page, "Alias")
    page.keyboard.type("clicked\n")
    expect(page.get_by_role("link", name="clicked")).to_be_visible()

    follow(page, "Add new days")
    field(page, "Files").set_input_files(file("new.nc", content(dated(WEATHER[:3], "2002-01-01"))))
    field(page, "Publish").select_option(label="As final")
    press(page, "Type the days")
    expect(page.locator(".figures")).to_contain_text("Days added3")
    assert service.get("classifications/clicked/catalogue/latest")["date"] == "2002-01-03"
    follow(page, "Back to the classification")

    press(page, "Delete")
    page.keyboard.press("Enter")
    expect(page.locator("dialog[open]")).to_have_count(0)
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.locator("dialog[open] .fault")).to_contain_text("is used by the alias clicked")
    page.locator("dialog[open] .fault a").last.click()
    expect(page.locator(".figures")).to_be_visible()
    for opener, confirmation in [
        ("Delete", "Delete for good"),
        ("Remove the alias clicked", "Remove it"),
        ("Delete", "Delete for good"),
    ]:
        assert service.http.get(f"classifications/{id}").status_code == 200
        press(page, opener)
        with page.expect_navigation():
            press(page, confirmation)
    assert (page.url, service.http.get(f"classifications/{id}").status_code) == (f"{service.url}/", 404)


@embedded
def test_a_job_is_cancelled_and_its_form_comes_back_as_it_was(service, endless, visit):
    page = visit(service, f"/classifications/{endless['id']}")
    press(page, "Cancel")
    press(page, "Cancel the job")
    expect(page.get_by_role("heading", name="It was cancelled")).to_be_visible()
    assert request_shown(page, "som") == {"dataset": endless["spec"]["dataset"], "method": ENDLESS}


@embedded
def test_surface_weather_and_a_climate_model_are_added_to_a_classification(service, visit):
    id = fit(service)
    weather = service.compute("datasets", files=[upload(service, WEATHER)], name="Weather for a form")
    page = visit(service, f"/classifications/{id}", refusals=True)
    follow(page, "Add surface weather")
    field(page, "Dataset").select_option(label="Weather for a form")
    field(page, "Above").fill("1020")
    press(page, "Find the impacts")
    expect(page.locator("fieldset > .fault:visible")).to_contain_text("Give one of")
    field(page, "Above percentile").fill("")
    press(page, "Find the impacts")
    page.wait_for_url("**/impacts/*")
    impact = service.get(page.url.removeprefix(f"{service.url}/"), wait=60)
    assert (impact["status"], impact["spec"]["event"]["above"]) == ("successful", 1020)

    page.goto(f"/classifications/{id}/new/projection")
    field(page, "Label").fill(MARKUP)
    field(page, "Dataset").select_option(label="Weather for a form")
    press(page, "Compare the models")
    page.wait_for_url("**/projections/*")
    projection = service.get(page.url.removeprefix(f"{service.url}/"), wait=60)
    assert (projection["status"], projection["spec"]["datasets"]) == ("successful", {MARKUP: [weather["id"]]})

    page.goto(f"/datasets/{weather['id']}")
    press(page, "Delete")
    press(page, "Delete for good")
    page.get_by_role("link", name=projection["id"]).click()
    follow(page, "Add the periods")
    expect(field(page, "Label")).to_have_value(MARKUP)


@embedded
def test_types_are_merged_by_ticks(service, visit):
    page = visit(service, f"/classifications/{fit(service)}")
    follow(page, "Merge types into groups")
    press(page, "Add group")
    for at, types in enumerate([("Type 2", "Type 4"), ("Type 1",)]):
        field(page, "Name of the group").nth(at).fill("Westerly")
        for label in types:
            field(page, label).nth(at).check()
    press(page, "Merge")
    expect(page.locator(".fault:visible")).to_have_text("Give each a name of its own.")
    field(page, "Name of the group").last.fill("Blocked")
    press(page, "Merge")
    expect(page.locator("#types tbody th")).to_contain_text(["Type 1: Westerly", "Type 2: Blocked", "Type 3"])
    types = page.locator("#types tbody th").count()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"merged into {types} types")


@embedded
def test_back_reload_and_a_preset_keep_what_was_typed_and_set_nothing_else(service, dataset, visit):
    page = visit(service, f"/new/classification?dataset={dataset['id']}")
    field(page, "Method").select_option(label="Given patterns")
    press(page, "Classify")
    expect(fault_of(page, "Patterns")).to_have_text("Choose a file.")
    field(page, "Patterns").set_input_files(file("regimes.nc", b"any bytes"))
    expect(page.locator(".uploads:visible")).to_contain_text("uploaded")
    field(page, "Method").select_option(label="Ward")
    field(page, "Preset").select_option(label="Winter regimes")
    field(page, "Method").select_option(label="Ward")
    for label, typed in ("Types (k)", "6"), ("Leading EOFs (pca)", ""), ("South", "45,5"):
        field(page, label).fill(typed)
    field(page, "West").fill("\N{MINUS SIGN}5")
    body = request_shown(page, '"west": -5')
    follow(page, "add a dataset")
    page.wait_for_url("**/new/dataset")
    for return_to_it in page.go_back, page.reload:
        return_to_it()
        assert request_shown(page, "ward") == body
    field(page, "Method").select_option(label="Given patterns")
    expect(page.locator(".uploads:visible")).to_contain_text("regimes.nc")


@embedded
def test_a_variant_differs_only_in_what_was_changed(service, dataset, visit):
    settings = {"selection": {"months": [1, 2, 3]}, "preprocessing": {"area_weight": False}, "seed": 7}
    method = {"name": "kmeans", "k": 4, "restarts": 3}
    first = service.compute("classifications", dataset=dataset["id"], name="First", method=method, **settings)
    page = visit(service, f"/classifications/{first['id']}")
    follow(page, "Make a variant")
    field(page, "Types (k)").fill("3")
    press(page, "Classify")
    expect(page.locator("#types tbody tr")).to_have_count(3)
    variant = service.get(page.url.removeprefix(f"{service.url}/"))
    expected = first["spec"] | {"method": first["spec"]["method"] | {"k": 3}}
    assert variant["spec"] | {"name": None} == expected | {"name": None}
    assert variant["name"] is None


@embedded
def test_a_region_that_is_drawn_past_the_data_stops_at_its_edge(service, dataset, visit):
    page = visit(service, f"/new/classification?dataset={dataset['id']}")
    page.locator(".map").evaluate("map => map.scrollIntoView({block: 'center'})")
    frame = page.locator(".map").bounding_box()
    page.mouse.move(frame["x"] + 8, frame["y"] + 8)
    page.mouse.down()
    page.mouse.move(frame["x"] + frame["width"], frame["y"] + frame["height"], steps=2)
    page.mouse.up()
    assert request_shown(page, "region")["selection"]["region"] == dataset["report"]["extent"]


@embedded
def test_types_names_are_saved_as_shown_after_a_refusal_and_may_be_swapped(service, visit):
    page = visit(service, f"/classifications/{fit(service)}", refusals=True)

    def save(*names):
        page.locator("details", has_text="Name the types").evaluate("fold => fold.open = true")
        for number, name in enumerate(names, 1):
            page.get_by_role("textbox", name=f"Type {number}", exact=True).fill(name)
        press(page, "Save the names")

    save("High", "High")
    expect(page.locator(".fault:visible")).to_contain_text("Type 1 is called 'High' too")
    for names in ("", "High", "Low"), ("", "Low", "High"):
        with page.expect_navigation():
            save(*names)
        shown = page.locator("#types tbody th").all_inner_texts()[:3]
        assert shown == ["Type 1", f"Type 2: {names[1]}", f"Type 3: {names[2]}"]


@contextmanager
def another_site(html):
    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@pytest.mark.xdist_group("desk")
def test_another_site_cannot_write_with_the_password_that_the_browser_holds_nor_frame_a_page(desk, browser):
    base, before = desk.proxy.url, desk.get("files")["items"]
    html = f"""<form method=post enctype=text/plain action="{base}/v1/files" target=sink><input name=a></form>
    <iframe name=sink></iframe>
    <iframe name=page src="{base}/"></iframe><iframe name=docs src="{base}/docs"></iframe>
    <script>const credentials = "include"
    document.forms[0].submit()
    fetch("{base}/v1/files", {{method: "POST", body: "b", mode: "no-cors", credentials}})
    fetch("{base}/v1/aliases/europe", {{method: "DELETE", credentials}}).catch(() => document.title = "no")
    </script>"""

    def refused():
        lines = map(json.loads, re.findall("^{.*}$", desk.log.read_text(), re.MULTILINE))
        return sum(line.get("status") == 403 and line["method"] == "POST" for line in lines)

    credentials = {"username": "", "password": desk.key}
    with another_site(html) as address, browser.new_context(http_credentials=credentials) as context:
        page, already = context.new_page(), refused()
        page.goto(f"{base}/")
        expect(page.get_by_role("link", name="Add a dataset")).to_be_visible()
        page.goto(address)
        expect(page).to_have_title("no")
        eventually(lambda: refused() == already + 2)
        assert [page.frame(name).url for name in ("page", "docs")] == ["chrome-error://chromewebdata/"] * 2
    assert desk.get("files")["items"] == before
    assert desk.get("aliases/europe")


@pytest.mark.xdist_group("desk")
def test_a_read_key_sees_no_control_that_it_cannot_use(desk):
    writing = re.compile(r"/new/|data-method|data-opens|<spec-form|ctc push|--json|-X (POST|DELETE)")
    failed = desk.submit("datasets", 60, files=[desk.upload(b"no maps")])
    _, secret = desk.new_key("read")
    seen, left, controls = set(), {"/", f"/datasets/{failed['id']}"}, 0
    left |= {f"/{kind}s/{desk.ids[f'{kind.upper()}_ID']}" for kind in ("assignment", "forecast")}
    while left:
        seen.add(path := left.pop())
        page = desk.http.get(desk.url + path, headers=bearer(secret))
        assert page.status_code == 200, path
        assert not writing.search(page.text), path
        controls += bool(writing.search(desk.http.get(desk.url + path).text))
        links = re.findall(r'<a [^>]*href="/weather/ctc(/(?!v1|docs)[^"#?]*)', page.text)
        left |= {link for link in links if "/days/" not in link} - seen
    desk.http.delete(f"datasets/{failed['id']}").raise_for_status()
    assert controls > 5
    refused = desk.http.get(f"{desk.url}/new/dataset", headers=bearer(secret))
    assert (refused.status_code, "private window" in refused.text) == (403, True)
    assert (
        desk.http.post(f"{desk.url}/forms/dataset/check", json={}, headers=bearer(secret)).status_code == 403
    )
