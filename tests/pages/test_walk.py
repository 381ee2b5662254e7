"""The pages in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.operation import examples, fit, issue

pytestmark = pytest.mark.only("embedded")
MARKUP = "<img src=x onerror=alert(1)>'\""
PHONE = {"width": 360, "height": 740}


def see_pictures(page, count):
    pictures = page.locator("main img").all()
    assert len(pictures) == count
    for picture in pictures:
        picture.scroll_into_view_if_needed()
        picture.evaluate("picture => picture.decode()")
        assert picture.get_attribute("alt")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_phone_walks_from_the_first_page_to_a_forecast_and_a_study_report(service, study, visit):
    id = fit(service, name=MARKUP)
    service.http.patch(f"classifications/{id}/types/2", json={"name": MARKUP}).raise_for_status()
    a, b = map(examples(service, id).get, (1, 2))
    today = np.datetime64("today")
    # Tomorrow is like today, in case midnight passes.
    issue(service, id, str(today), [[b, b, a], [b, b, a], [b, b, a], [a, a, a]], system="model")

    page = visit(service, viewport=PHONE)
    assert fits(page)
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("#today h2")).to_have_text(f"Type 2: {MARKUP}")
    expect(page.locator("#today .when")).to_contain_text("forecast, 75%")
    expect(page.locator("#chances tr.today li")).to_have_text([f"75% Type 2: {MARKUP}", "25% Type 1"])
    expect(page.locator("#chances tr").last).to_have_text(f"{today + 2} 100% Type 1")
    page.get_by_text("Every type's probability").click()
    rows = [row.locator("th, td").all_inner_texts() for row in page.locator(".chances tbody tr").all()]
    assert rows[0] == [str(today), "25%", "75%", "0%", "0%", "4"]
    assert rows[2] == [str(today + 2), "100%", "0%", "0%", "0%", "4"]
    see_pictures(page, 4)
    assert fits(page)
    for link in page.locator("#downloads a:not([href$=report])").all():
        assert page.request.get(link.get_attribute("href")).ok

    page.get_by_role("link", name="Studies").click()
    page.locator(f"#studies a[href$={study['id']}]").click()
    expect(page.locator("#members a")).to_have_text(["ward k=3", "ward k=4", "=1+1"])
    said = study["conclusions"]
    expect(page.locator("#conclusions li")).to_have_text(said["findings"] + said["left_out"] + said["terms"])
    expect(page.locator("#conclusions")).to_contain_text("it takes 6 years to tell a difference from noise")
    expect(page.locator("#rankings")).to_have_count(0)
    assert fits(page)
    page.get_by_role("link", name="Read the full report").press("Enter")
    expect(page.get_by_role("heading", name="Internal metrics")).to_be_visible()


def test_a_jobs_progress_moves_and_its_end_shows_without_a_reload(service, endless, visit):
    page = visit(service, f"/classifications/{endless['id']}")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.evaluate("document.querySelector('progress').value = 1")
    expect(page.locator("progress")).not_to_have_attribute("value", "1")
    assert endless["job"] in service.http.get(service.url).text
    service.http.delete(f"jobs/{endless['job']}").raise_for_status()
    expect(page.get_by_role("heading", name="It was cancelled")).to_be_visible()
    assert endless["job"] not in service.http.get(service.url).text
