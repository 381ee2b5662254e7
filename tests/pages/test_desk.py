"""What a forecaster reads, of days and runs that are written straight into a store. It has no figures."""

import re
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from ctc_api.pages import today
from ctc_engine.specs.classification import ClassificationSpec
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from tests.ledger import Ledger, dates, run
from tests.pages.test_states import source, words
from tests.pages.test_walk import PHONE, fits

pytestmark = pytest.mark.xdist_group("ledger pages")


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("desk"))
    prepare(settings, migrate=True)
    with closing(Store(settings)) as store, Ledger(store).serving() as ledger:
        ledger.url = str(ledger.http.base_url).removesuffix("/v1/")
        yield ledger


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now="2002-01-05T23:59")
    monkeypatch.setattr(today, "now", lambda: clock.now)
    return clock


def fit(ledger, k=3, **spec):
    spec["preprocessing"] = {"anomaly": "mean", **spec.get("preprocessing", {})}
    spec = ClassificationSpec(method={"name": "ward", "k": k}, **spec).model_dump(mode="json")
    return ledger.fit(k=k, **spec)


def read(ledger, id, below=""):
    return words(source(ledger, f"/classifications/{id}{below}"))


@pytest.fixture
def open_page(ledger, visit):
    return lambda id, below="", **options: visit(ledger, f"/classifications/{id}{below}", True, **options)


def refresh(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_each_system_can_be_chosen_and_none_is_out_of_date_while_another_is_current(ledger, open_page, clock):
    id = fit(ledger)
    ledger.issue(id, "ecmwf", run("2002-01-01T00:00", [[1] * 14]))
    ledger.issue(id, "icon", run("2002-01-02T00:00", [[2] * 3]))
    assert ledger.get(f"classifications/{id}/forecasts/latest")["system"] == "icon"
    page = open_page(id)
    expect(page.locator("#forecast [aria-current]")).to_have_text("ecmwf to 2002-01-14")
    expect(page.locator("#chances tr.today")).to_have_text("2002-01-05 today 100% Type 1")
    page.get_by_role("link", name="icon ended 2002-01-04").press("Enter")
    expect(page.locator("#ended")).to_contain_text("There is a current one from ecmwf.")
    expect(page.locator("#chances li")).to_have_text(["100% Type 2"] * 3)
    assert "out of date" not in page.content()
    clock.now = "2002-01-15T00:00"
    assert "out of date" in read(ledger, id)


@pytest.mark.parametrize("votes", [[1] * 3 + [3] * 3 + [2], [1] * 172 + [3] * 173 + [2] * 55])
def test_types_that_show_the_same_percentage_are_both_named(ledger, votes):
    id = fit(ledger)
    ledger.issue(id, "ecmwf", run("2002-01-05T00:00", [[one] for one in votes]))
    ledger.point("tied", id, force=True).raise_for_status()
    first, second = (1, 3) if len(votes) == 7 else (3, 1)
    for page in read(ledger, id), read(ledger, id, "/days"), words(source(ledger, "/")):
        assert f"Type {first} or Type {second} It is a tie" in page
    assert f"43% Type {first} tie 43% Type {second} tie 14% Type 2" in read(ledger, id)


def test_a_phone_has_the_likeliest_of_27_types_in_view_under_a_long_name(ledger, open_page):
    id, name = fit(ledger, k=27), "Hochdruckbrücke" * 5
    ledger.http.patch(f"classifications/{id}/types/27", json={"name": name}).raise_for_status()
    ledger.issue(id, "ecmwf", run("2002-01-05T00:00", [[27], [27], [27], [26]]))
    page = open_page(id, viewport=PHONE)
    shown = page.locator("#chances tr.today li")
    expect(shown).to_have_text([f"75% Type 27: {name}", "25% Type 26"])
    for part in shown.locator("> span").all():
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE["width"]
    for below in (
        "",
        "/days",
        "/runs",
        "/runs/ecmwf/2002-01-05T00:00",
        "/outlook",
        "/regimes",
        "/verification",
    ):
        assert page.goto(f"/classifications/{id}{below}").ok
        assert fits(page), below


def test_an_older_run_starts_at_today_and_says_what_superseded_its_days(ledger, open_page):
    id = fit(ledger)
    ledger.issue(id, "ecmwf", run("2002-01-01T00:00", [[1] * 7]))
    ledger.publish(id, {"2002-01-04": 2, "2002-01-05": 3}, "provisional")
    page = open_page(id)
    rows = page.locator("#chances tbody tr")
    analysed = "Superseded by the provisional analysis: Type"
    expect(rows.first).to_have_text(f"2002-01-05 today {analysed} 3 100% Type 1")
    expect(rows.nth(1)).to_have_text("2002-01-06 100% Type 1")
    expect(page.locator("#past tr").last).to_have_text(f"2002-01-04 {analysed} 2 100% Type 1")
    ledger.issue(id, "ecmwf", run("2002-01-05T00:00", [[2] * 2]))
    old = read(ledger, id, "/runs/ecmwf/2002-01-01T00:00")
    assert "2002-01-06 Superseded by a later run : Type 2" in old
    assert "2002-01-07 100% Type 1" in old


def test_an_open_page_follows_days_runs_and_midnight_and_leaves_the_reader_alone(ledger, open_page, clock):
    id = fit(ledger)
    ledger.publish(id, {"2002-01-05": 1}, "provisional")
    page = open_page(id)
    page.clock.install()
    page.reload()
    page.get_by_text("Name the types").click()
    (field := page.locator("#type-2")).fill("Half a na")
    ledger.publish(id, {"2002-01-05": 2})
    ledger.http.patch(f"classifications/{id}/types/1", json={"name": "Zonal"}).raise_for_status()
    place = field.bounding_box()["y"]
    page.clock.fast_forward(15_000)
    expect(page.locator("#today h2")).to_have_text("Type 2")
    expect(field).to_be_focused()
    expect(field).to_have_value("Half a na")
    expect(page.locator("#types img")).to_have_attribute(
        "src", f"/v1/classifications/{id}/plots/composites.png?edition=1"
    )
    expect(page.locator("#types source").first).to_have_attribute("srcset", re.compile(r"^\S+&edition=1 2x$"))
    assert field.bounding_box()["y"] == pytest.approx(place, abs=2)

    page.get_by_role("button", name="Rename").click()
    page.locator("#new-name").fill("Eur")
    clock.now = "2002-01-06T00:00"
    refresh(page)
    expect(page.locator("#today .when")).to_contain_text("Latest analysed day 2002-01-05")
    expect(page.locator("#updated")).to_have_text("Updated 2002-01-06 00:00 UTC")
    ledger.issue(id, "ecmwf", run("2002-01-06T00:00", [[3]]))
    refresh(page)
    expect(page.locator("#today .when")).to_have_text("Today 2002-01-06 forecast, 100%")
    expect(page.locator("dialog:modal #new-name")).to_be_focused()
    expect(page.locator("#new-name")).to_have_value("Eur")
    expect(field).to_be_visible()

    page.context.set_offline(True)
    refresh(page)
    expect(page.locator("#lost")).to_contain_text("has lost the server")
    page.context.set_offline(False)
    expect(page.locator("#lost")).to_have_count(0)


def test_the_controls_of_an_open_page_move_with_its_alias(ledger, open_page):
    old, new = fit(ledger), fit(ledger)
    ledger.point("moving", old).raise_for_status()
    page = open_page("moving")
    ledger.point("moving", new, force=True).raise_for_status()
    refresh(page)
    expect(page.locator("#delete form")).to_have_attribute("data-path", f"classifications/{new}")
    assert old not in page.content()


def test_a_classification_of_other_months_leads_with_what_it_is_even_if_it_is_fed(ledger):
    id = fit(ledger, selection={"months": [11, 12]}, preprocessing={"low_pass": 10})
    ledger.publish(id, {"2001-12-01": 1})
    page = read(ledger, id)
    order = (
        "Months December and November",
        "periods of over 10 days",
        "Each type's mean map",
        "days ago",
        "ctc push",
    )
    assert sorted(order, key=page.index) == list(order)


def test_a_day_is_looked_up_by_keyboard_with_its_neighbours_and_revisions(ledger, open_page):
    id = fit(ledger)
    ledger.publish(id, {"2002-01-02": 3}, "provisional")
    ledger.publish(id, {"2002-01-02": 2})
    page = open_page(id, "/days?date=2001-12-28")
    page.get_by_label("Date").fill("2002-01-02")
    page.keyboard.press("Enter")
    expect(page.locator("#day h2")).to_have_text("Type 2")
    expect(page.locator("#revisions td")).to_have_text(["Type 2 final in force", "Type 3 provisional"])
    expect(page.locator("#neighbours th")).to_have_text(dates("2001-12-30", 7))
    expect(page.locator("#no-map")).to_contain_text("0.1.0")
    page.get_by_role("link", name="Previous day").press("Enter")
    expect(page.locator("#day")).to_contain_text("2002-01-01 No type No map has been given for it.")


def test_runs_are_listed_by_system_and_summed_up_and_scored_as_the_api_does(ledger):
    id, days = fit(ledger), dates("2001-12-01", 35)
    for below in "/runs", "/outlook", "/verification":
        assert "No forecast yet" in read(ledger, id, below)
    assert "has no regime indices" in read(ledger, id, "/regimes")
    ledger.issue(id, "gefs", run("2002-01-04T12:00", [[3, 3]]))
    ledger.issue(id, "ecmwf", *(run(f"{day}T00:00", [[1, 1], [1, 2]]) for day in days))
    listed = read(ledger, id, "/runs?system=ecmwf&valid=")
    assert (listed.count("ecmwf run of"), "gefs run of" in listed, "Older runs" in listed) == (
        30,
        False,
        True,
    )
    assert read(ledger, id, "/runs?system=ecmwf&cursor=2001-12-06T00:00_ecmwf").count("ecmwf run of") == 5
    assert "Type 1 75% – +50 100% 50% Type 2 25% – \N{MINUS SIGN}50" in read(
        ledger, id, "/outlook?window=2&lasts=2"
    )
    assert "nothing to score for gefs yet" in read(ledger, id, "/verification?system=gefs")
    first = ledger.get(f"classifications/{id}/verification", type=2)["leads"][0]
    assert f"{first['brier']:.3f} {first['cases']}" in read(ledger, id, "/verification?type=2&season=&by=")


@pytest.mark.parametrize(
    ("below", "cause"),
    [
        ("/days?date=2002-02-30", "calendar has no 2002-02-30"),
        ("/days?date=<b>", "give a date as YYYY-MM-DD"),
        ("/runs?valid=x", "valid: give a date"),
        ("/outlook?window=0", "window: Input should be greater"),
        ("/verification?start=2002-01-02&end=2002-01-01", "start is after end"),
        ("/verification?type=9", "types run from 1 to 3"),
    ],
)
def test_a_refused_choice_is_explained_beside_its_form(ledger, below, cause):
    id = fit(ledger)
    ledger.issue(id, "ecmwf", run("2002-01-01T00:00", [[1]]))
    page = source(ledger, f"/classifications/{id}{below}")
    assert cause in words(page.partition('<form class="choices"')[2])
