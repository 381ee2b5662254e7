import html
import sys
from xml.etree import ElementTree

import pytest

from ctc_engine.classification import model_file
from tests.servers import eventually, is_gone
from tests.service import WARD, refusal

HOSTILE = '<script>alert("x")</script> $\\oops{$ & é'


def fetch(service, address, **query):
    response = service.http.get(address, params=query)
    assert response.status_code == 200, (response.text, service.log.read_text())
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "script-src" not in policy
    return response


def drawn(service, resource):
    return list(service.data.glob(f"results/{resource['id']}.*/drawn-*/*"))


def test_a_new_name_shows_everywhere_as_text_and_deletion_frees_the_drawings(service, dataset, tmp_path):
    study = service.compute("studies", dataset=dataset["id"], methods=[WARD | {"k": 2}])
    made = {"id": study["classifications"][0]}
    address = f"classifications/{made['id']}"
    assert not drawn(service, made)
    before = fetch(service, f"{address}/plots/composites.svg").content
    (stale,) = drawn(service, made)

    renamed = service.http.patch(f"{address}/types/2", json={"name": HOSTILE}).raise_for_status().json()
    types = service.get(f"{address}/types")["types"]
    assert ([info["name"] for info in types], types[1]) == (["Type 1", HOSTILE], renamed)
    refusal(service.http.patch(f"{address}/types/3", json={"name": "x"}), 404, "not_found")

    after = fetch(service, f"{address}/plots/composites.svg").content
    assert after != before
    assert not stale.exists()
    assert not ElementTree.fromstring(after).findall(".//{*}script")
    page = fetch(service, f"{address}/report").text
    assert HOSTILE in html.unescape(page)
    assert "<script" not in page
    (tmp_path / "model.nc").write_bytes(service.http.get(f"{address}/model.nc").raise_for_status().content)
    assert model_file.load(tmp_path / "model.nc").types[1].name == HOSTILE

    service.http.delete(f"studies/{study['id']}").raise_for_status()
    assert not service.stored(made)


@pytest.mark.only("embedded")
def test_a_figure_is_drawn_once(service, classification):
    address = f"classifications/{classification['id']}/plots/composites.png"
    first = fetch(service, address, type=1)
    assert (first.headers["content-type"], first.content[:4]) == ("image/png", b"\x89PNG")
    files = {(path, path.stat().st_ino) for path in drawn(service, classification)}
    assert fetch(service, address, type=1).content == first.content
    assert {(path, path.stat().st_ino) for path in drawn(service, classification)} == files != set()
    held = {"If-None-Match": first.headers["etag"]}
    assert service.http.get(address, params={"type": 1}, headers=held).status_code == 304
    other = service.http.get(address, params={"type": 2}, headers=held)
    assert (other.status_code, other.content != first.content) == (200, True)


@pytest.mark.only("embedded")
def test_a_figure_that_cannot_be_drawn_says_why(service, classification, study):
    plots = f"classifications/{classification['id']}/plots"
    refusal(service.http.get(f"{plots}/score_correlations.png"), 422, "figure_not_available")
    assert "1 to 4" in refusal(service.http.get(f"{plots}/composites.png?type=5"), 422, "invalid_request")
    for pair in {"first": "=1+1"}, {"first": "=1+1", "second": "=1+1"}, {"first": "=1+1", "second": "x"}:
        response = service.http.get(f"studies/{study['id']}/plots/agreement.png", params=pair)
        assert "ward k=3" in refusal(response, 422, "invalid_request")


def test_a_study_and_its_evaluation_draw_the_pair_asked_for(service, study):
    one, _, other = study["classifications"]
    figure = fetch(service, f"studies/{study['id']}/plots/agreement.png", first=one, second=other).content
    address = f"evaluations/{study['evaluation']}/plots/agreement.png"
    assert fetch(service, address, first="ward k=3", second="=1+1").content == figure
    assert fetch(service, address, first=other, second=one).content != figure


@pytest.mark.only("embedded")
def test_a_pair_goes_by_todays_names(service, study):
    one, _, other = study["classifications"]
    address = f"studies/{study['id']}/plots/agreement.png"
    figure = fetch(service, address, first=one, second=other).content

    def call(*names):
        for id, name in zip((one, other), names, strict=True):
            service.http.patch(f"classifications/{id}", json={"name": name}).raise_for_status()

    try:
        call("=1+1", "ward k=3")
        assert fetch(service, address, first="=1+1", second="ward k=3").content == figure
        call("Three types", None)
        assert fetch(service, address, first="Three types", second="=1+1").content == figure
    finally:
        call("ward k=3", "=1+1")


@pytest.mark.only("embedded")
def test_a_studys_report_records_how_it_was_made(service, study):
    page = fetch(service, f"studies/{study['id']}/report")
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    provenance = study["provenance"]
    for fact in "Three", "ward k=4", provenance["inputs"][0]["sha256"], provenance["software"]["numba"]:
        assert fact in page.text


@pytest.mark.skipif(sys.platform != "linux", reason="finding the drawing process needs /proc")
@pytest.mark.only("embedded")
def test_drawing_goes_on_after_its_process_is_killed(service, classification):
    plots = f"classifications/{classification['id']}/plots"
    fetch(service, f"{plots}/spells.svg")
    killed = service.holding("matplotlib")
    assert killed
    for process in killed:
        process.kill()
    fetch(service, f"{plots}/spells.png")
    eventually(lambda: all(map(is_gone, killed)))


@pytest.mark.skipif(sys.platform != "linux", reason="finding the drawing process needs /proc")
def test_a_process_has_the_libraries_loaded_before_anything_is_drawn(idle):
    eventually(lambda: len(idle.holding("matplotlib")) == 1)
