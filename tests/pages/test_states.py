"""What the pages say as they come from the server, and that their commands work."""

import html
import json
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from ctc_engine.synthetic import pressure
from tests.operation import WEATHER, YEAR, dated, ensemble, examples, fit, issue, publish, upload
from tests.service import MISSING_DAY, WARD, Service


def source(service, path, status=200):
    response = service.http.get(service.url + path)
    assert response.status_code == status, response.text
    assert response.headers["content-security-policy"].startswith("default-src 'none'")
    return response.text


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def run_command(service, path, holding):
    commands = re.findall('<pre class="command".*?<code>(.*?)</code>', source(service, path), re.DOTALL)
    (command,) = (html.unescape(one) for one in commands if holding in one)
    done = service.run(["sh", "-ec", command])
    assert done.returncode == 0, done.stderr


@pytest.mark.only("deployed")
def test_an_old_day_is_marked_as_old_until_the_pages_command_publishes_todays(service):
    id, today = fit(service), np.datetime64("today")
    service.http.put("aliases/paged", json={"classification": id}).raise_for_status()
    last = service.get("classifications/paged/catalogue/2001-12-31")["type"]
    age = (today - np.datetime64("2001-12-31")).astype(int)
    old = f"Latest analysed day 2001-12-31 {age:,} days ago final"
    assert f"{old} Type {last}" in words(source(service, "/classifications/paged"))
    assert old in words(source(service, "/"))

    row = examples(service, id)[3]
    dated(WEATHER[[row]], str(today)).to_netcdf(service.folder / "analysis.nc")
    ensemble("2002-01-01", [[row, row]]).to_netcdf(service.folder / "ensemble.grib")
    run_command(service, "/classifications/paged", "analysis.nc")
    run_command(service, "/classifications/paged", "ensemble.grib")
    page = words(source(service, "/classifications/paged"))
    service.http.delete("aliases/paged").raise_for_status()
    assert f"Today {today} provisional Type 3" in page
    assert "out of date: it ended on 2002-01-02" in page


def test_a_models_calendar_has_no_today(service, classification):
    page = words(source(service, f"/classifications/{classification['id']}"))
    assert "Latest analysed day 2002-12-30 in a model's calendar" in page
    assert "Today" not in page


def test_a_datasets_page_gives_its_report(service, dataset):
    page = words(source(service, f"/datasets/{dataset['id']}"))
    assert "Days with data 719 Missing days 1 Points 80" in page
    assert "2001-03-10" in page


@pytest.mark.only("embedded")
def test_a_name_between_backticks_is_code_and_stays_text(service):
    failed = service.submit("datasets", 60, files=[upload(service, WEATHER)], variable="<b>&")
    assert "<code>&lt;b&gt;&amp;</code>" in source(service, f"/datasets/{failed['id']}")


def test_a_studys_classifications_are_left_off_the_first_page_and_lead_to_it(service, dataset):
    study = service.compute("studies", dataset=dataset["id"], methods=[WARD])
    (member,), home = study["classifications"], source(service, "/")
    assert (study["id"] in home, member in home) == (True, False)
    assert f'href="/studies/{study["id"]}"' in source(service, f"/classifications/{member}")


@pytest.mark.only("embedded")
def test_a_failure_gives_its_cause_and_a_command_in_which_the_name_stays_text(service, visit):
    name = "it's $(exit 1) <b>"
    failed = service.submit("datasets", 60, files=[service.upload(b"no maps")], name=name)
    path = f"/datasets/{failed['id']}"
    assert failed["error"]["detail"] in html.unescape(re.sub("</?code>", "`", source(service, path)))
    assert "<b>" not in source(service, path) + source(service, "/")
    command = visit(service, path).locator(".equivalents .command").last.inner_text()
    service.run(["sh", "-ec", command]).check_returncode()
    again = service.get(f"datasets/{service.get('datasets')['items'][0]['id']}", wait=60)
    assert (again["id"] != failed["id"], again["spec"]) == (True, failed["spec"])


@pytest.mark.parametrize("path", ["/classifications/gone", "/datasets/a%20b", "/studies/x", "/?jobs=x"])
def test_a_wrong_address_gives_a_page_with_a_way_on(idle, path):
    assert "See everything on this server" in source(idle, path, 404)


@pytest.fixture
def empty(tmp_path):
    """A fixture, so that it outlives the page that polls it."""
    with Service(tmp_path, ["ctc", "serve", "--no-worker"]) as service:
        yield service


def test_an_empty_server_with_a_key_says_how_to_begin_and_pages_a_long_list(empty, tmp_path, visit):
    WEATHER.sel(time=YEAR).to_netcdf(tmp_path / "record.nc")
    key = empty.env["CTC_API_KEY"] = empty.run(
        ["ctc", "keys", "create", "me", "--scope", "write"]
    ).stdout.strip()
    assert empty.http.get(empty.url).status_code == 401
    empty.http.auth = "", key
    run_command(empty, "/", "record.nc")
    (first,) = empty.get("datasets")["items"]
    later = [empty.submit("datasets", files=first["spec"]["files"])["id"] for _ in range(12)]

    page = visit(empty, http_credentials={"username": "me", "password": key})
    listed = page.locator("#datasets li a").evaluate_all("links => links.map(link => link.pathname)")
    assert sorted(listed) == sorted(f"/datasets/{id}" for id in later)
    page.get_by_role("link", name="Older datasets").click()
    expect(page.locator("#datasets li a")).to_have_text(["record.nc"])
    page.locator("#datasets li a").click()
    page.get_by_text("If it never starts").click()
    expect(page.get_by_text("ctc worker")).to_be_visible()
    assert key not in page.content()
    empty.http.delete(f"jobs/{first['job']}").raise_for_status()
    expect(page.get_by_role("heading", name="It was cancelled")).to_be_visible()


def test_a_360_day_calendar_has_its_own_dates_to_look_up(service, classification):
    path = f"/classifications/{classification['id']}/days?date="
    day, page = (
        service.get(f"classifications/{classification['id']}/catalogue/2001-02-30"),
        source(service, f"{path}2001-02-30"),
    )
    assert f"2001-02-30 final Type {day['type']}" in words(page)
    assert f"The next nearest is Type {day['runner_up']}" in words(page)
    assert ('rel="next" href="?date=2001-03-01"' in page, 'type="date"' in page) == (True, False)
    assert "catalogue/2001-02-30/map.png" in page
    assert "No map has been given" in source(service, path + MISSING_DAY)


def test_only_a_failure_of_the_feed_is_a_banner_and_it_has_its_time(service):
    id, junk = fit(service), [service.upload(b"no maps")]

    def banners():
        return re.findall(
            "The ([a-z ]+) posted at (.{16}) UTC failed", words(source(service, f"/classifications/{id}"))
        )

    def failing(collection, **spec):
        failed = service.submit(f"classifications/{id}/{collection}", 60, files=junk, **spec)
        assert failed["status"] == "failed"
        return failed["created_at"][:16].replace("T", " ")

    failing("assignments")
    assert banners() == []
    days = "update of the days", failing("assignments", publish="final")
    publish(service, id, WEATHER[[365]], None)
    issue(service, id, "2002-01-01", [[0]], system="ecmwf")
    ecmwf = "ecmwf forecast", failing("forecasts", system="ecmwf")
    issue(service, id, "2002-01-01", [[0]], system="icon")
    assert banners() == [days, ecmwf]
    publish(service, id, WEATHER[[365]])
    assert banners() == [ecmwf]
    (link,) = re.findall('href="([^"]*)">Try again', source(service, f"/classifications/{id}"))
    assert "It failed" in source(service, link)


@pytest.mark.only("embedded")
def test_a_trial_leads_to_publishing_and_what_was_published_can_be_withdrawn(service):
    id = fit(service)
    home = f"/classifications/{id}"
    trial = service.compute(f"{home[1:]}/assignments", files=[upload(service, WEATHER[[365]])])
    (link,) = re.findall('href="([^"]*)">Publish them', source(service, f"/assignments/{trial['id']}"))
    setup = re.search('application/json">(.*?)</script>', source(service, html.unescape(link)))[1]
    assert json.loads(setup)["values"] == trial["spec"] | {"publish": "provisional"}

    publish(service, id, WEATHER[[365]])
    issue(service, id, "2002-01-01", [[0]], system="model")
    assert "Withdraw" not in source(service, f"{home}/days?date=2001-06-01")
    for page, status in (f"{home}/days?date=2002-01-01", 200), (f"{home}/runs/model/2002-01-01T00:00", 404):
        (path,) = re.findall('data-method="DELETE" data-path="([^"]*)"', source(service, page))
        service.http.delete(path).raise_for_status()
        assert "Withdraw" not in source(service, page, status)
    (forecast,) = service.get(f"{home[1:]}/forecasts")["items"]
    assert "00:00 UTC withdrawn" in words(source(service, f"/forecasts/{forecast['id']}"))


def test_the_regimes_page_lists_the_life_cycles_of_its_period(service):
    id = fit(service, regimes={"min_days": 3})
    period = {"start": "2001-02-01", "end": "2001-05-31"}
    cycles = service.get(f"classifications/{id}/life_cycles", **period)["life_cycles"]
    page = source(service, f"/classifications/{id}/regimes?{urlencode(period)}")
    rows = re.findall(r"Type (\d) (\S{10}) (\d+) \S{10} \S{10}", words(page))
    assert rows[::-1] == [(str(one["type"]), one["onset"], str(one["days"])) for one in cycles] != []
    assert "indices.png?start=2001-02-01&amp;end=2001-05-31" in page


def test_a_studys_member_leads_with_what_it_is_and_its_ranks(service):
    record = pressure("2001-01-01", 7 * 365, step=10)
    dataset = service.compute("datasets", files=[upload(service, record)])
    methods = [{"name": "ward", "k": 4}, {"name": "pct", "k": 4}]
    study = service.compute("studies", dataset=dataset["id"], methods=methods, selection={"months": [1]})
    place = service.get(f"evaluations/{study['evaluation']}")["rankings"]["ev"][-1]
    page = words(source(service, f"/classifications/{place['classification']}"))
    facts = (
        "Variable Sea level pressure",
        "Region 30°N to 70°N, 40°W to 30°E",
        "Months January",
        "Period 2001-01-01",
    )
    order = [*facts, f"EV {place['rank']} of 2", "Each type's mean map", "days ago"]
    assert sorted(order, key=page.index) == order
