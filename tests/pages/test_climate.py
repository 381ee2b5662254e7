"""The pages of impacts, trends, projections and evaluations say what the API does."""

import re

import pytest
from playwright.sync_api import expect

from tests.desk import bearer
from tests.pages.test_states import source, words

pytestmark = pytest.mark.xdist_group("desk")


def test_an_impact_gives_its_findings_and_then_each_type_with_its_interval(desk):
    id = desk.ids["IMPACT_ID"]
    found, page = desk.get(f"impacts/{id}"), source(desk, f"/impacts/{id}")
    assert " ".join(found["findings"]) in words(page)
    assert page.index("Findings") < page.index("<figure") < page.index("<table") < page.index("Downloads")
    for row, shown in zip(found["table"], re.findall('<tr><th scope="row".*', page), strict=False):
        _, days, _, anomaly, *_ = map(words, re.findall("<t[hd] ?.*?>(.*?)</t[hd]>", shown))
        numbers = [float(one) for one in re.findall(r"[-+][\d.]+", anomaly.replace("\N{MINUS SIGN}", "-"))]
        wanted = [row["anomaly"], row["anomaly_low"], row["anomaly_high"]]
        assert (int(days), numbers) == (row["days"], pytest.approx(wanted, abs=(wanted[2] - wanted[1]) / 20))
    assert page.count('<th scope="row"') > len(found["table"])


@pytest.mark.parametrize(
    "path", ["impacts/{IMPACT_ID}", "projections/{PROJECTION_ID}", "classifications/europe/trends"]
)
def test_each_table_that_a_page_offers_comes_as_csv(desk, path):
    path = path.format(**desk.ids)
    page = source(desk, f"/{path}")
    assert " ".join(desk.get(path)["findings"]) in words(page)
    links = re.findall(r'href="[^"]*/v1/([^"]*format=csv[^"]*)"', page)
    assert len(links) >= 2
    for link in links:
        assert len(desk.http.get(link.replace("&amp;", "&")).raise_for_status().text.splitlines()) > 1


def test_trends_keep_to_the_dates_that_are_asked_for_and_explain_impossible_ones(desk):
    page = source(desk, "/classifications/europe/trends?start=2022-01-01&end=")
    assert "from 2022-01-01 to" in page
    assert "plots/series.png?start=2022-01-01" in page
    assert "plots/frequency.png" not in page  # Four years give no trend to draw.
    assert "swap them" in source(desk, "/classifications/europe/trends?start=2022-01-01&end=2021-01-01")


def test_a_list_shows_each_state_and_only_a_key_that_writes_is_offered_a_new_one(desk):
    south = {"south": -60, "north": -30, "west": 0, "east": 10}
    failed = desk.submit("classifications/europe/impacts", 60, dataset=desk.ids["DATASET_ID"], region=south)
    page, own = source(desk, "/classifications/europe/impacts"), source(desk, f"/impacts/{failed['id']}")
    desk.http.delete(f"impacts/{failed['id']}").raise_for_status()
    assert re.search(r"60–30°S, 0°–10°E Failed .* \(60°S to 30°S, 0° to 10°E\)", words(page))
    assert "It failed" in own
    reader = bearer(desk.new_key("read")[1])
    for kind in "impact", "projection":
        path = f"/classifications/europe/{kind}s"
        written, read = source(desk, path), desk.http.get(desk.url + path, headers=reader).text
        assert f"/{kind}s/{desk.ids[f'{kind.upper()}_ID']}" in read
        assert (f"/new/{kind}" in written, "/new/" in read) == (True, False)


def test_an_evaluation_has_the_rankings_of_its_study(desk):
    paths = f"/evaluations/{desk.ids['EVALUATION_ID']}", f"/studies/{desk.ids['STUDY_ID']}"
    own, studys = (re.findall("<table.*?</table>", source(desk, path), re.DOTALL) for path in paths)
    assert own == studys != []


def test_a_phone_gets_figures_that_were_drawn_for_it(desk, browser):
    context = browser.new_context(extra_http_headers=bearer(desk.key), viewport={"width": 390, "height": 800})
    page = context.new_page()
    page.route(re.compile(r"/plots/(?!anomaly)"), lambda route: route.abort())
    page.goto(f"{desk.proxy.url}/impacts/{desk.ids['IMPACT_ID']}")
    (figure := page.locator("figure img").first).scroll_into_view_if_needed()
    expect(figure).not_to_have_js_property("naturalWidth", 0)
    assert figure.evaluate("image => image.width / image.naturalWidth") > 0.8
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    context.close()
