"""Life cycles and the figures of regimes, over HTTP and through the client."""

import io

import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_client import Client
from tests.operation import WEATHER, YEAR, fit, issue, publish
from tests.service import WARD, refusal

pytestmark = pytest.mark.long


@pytest.mark.only("embedded")
def test_life_cycles_and_figures_follow_the_published_days(service, tmp_path):
    id = fit(service, regimes={"min_days": 3}, preprocessing={"pca": 4})
    own = f"classifications/{id}"
    issue(service, id, "2002-01-20", [[0, 1, 2], [50, 51, 52]], system="ours")
    service.http.patch(f"{own}/types/1", json={"name": "=1+1"}).raise_for_status()

    def drawn(path, **query):
        response = service.http.get(f"{own}/{path}", params=query)
        assert response.status_code == 200, response.text
        return response.text

    before = service.get(f"{own}/life_cycles")["life_cycles"]
    then, plume = service.get(f"{own}/forecasts/latest")["arrived_at"], drawn("forecasts/latest/plume.svg")
    publish(service, id, WEATHER[365:400])
    assert "Analyses" not in plume and "Analyses" in drawn("runs/ours/2002-01-20T00:00Z/plume.svg")
    assert "2001-12-01 to 2002-02-04" in drawn("plots/indices.svg", start="2001-12-01")
    assert (
        service.get(f"{own}/life_cycles", as_of=pd.Timestamp(then).ceil("ms").isoformat())["life_cycles"]
        == before
    )

    method = {key: value for key, value in WARD.items() if key != "name"}
    here = ctc.fit(
        WEATHER.sel(time=YEAR), "ward", **method, regimes={"min_days": 3}, preprocessing={"pca": 4}
    )
    here = here.renamed({1: "=1+1"})
    days = pd.concat([here.catalogue, here.assign(WEATHER[365:400])])
    expected = here.life_cycles(days, period={"start": "2001-11-15"})
    assert expected.onset.max().year == 2002
    with Client(service.url, use_proxy=False) as client:
        pd.testing.assert_frame_equal(client.life_cycles(id, "2001-11-15"), expected)
        client.download(id, "plots/eofs.pdf", tmp_path / "eofs.pdf", levels=[-1, 0, 1], letters=False)
    assert (tmp_path / "eofs.pdf").read_bytes().startswith(b"%PDF")
    table = pd.read_csv(io.StringIO(drawn("life_cycles", format="csv", start="2001-11-15")))
    assert table.peak.tolist() == expected.peak.tolist() and "'=1+1" in set(table.name)
    assert drawn("life_cycles", format="csv", start="2050-01-01") == ",".join(expected) + "\n"


@pytest.mark.only("embedded")
def test_a_style_is_part_of_a_drawing_and_what_does_not_apply_is_refused(service, classification):
    def get(path, **query):
        return service.http.get(f"classifications/{classification['id']}/{path}", params=query)

    usual, own = get("plots/composites.pdf", type=1), get("plots/composites.pdf", type=1, levels="-1,1")
    assert own.headers["content-type"] == "application/pdf"
    assert usual.content != own.content and usual.headers["etag"] != own.headers["etag"]
    assert "levels" in refusal(get("plots/composites.png", levels="2,1"), 422, "invalid_request")
    assert "levels" in refusal(get("plots/frequency.png", levels="1,2"), 422, "figure_not_available")
    assert "pca" in refusal(get("plots/scree.png"), 422, "figure_not_available")
    refusal(get("plots/calendar.png", start="2001-01-01"), 422, "invalid_request")
    for path in "life_cycles", "plots/indices.png":
        assert "`regimes`" in refusal(get(path), 422, "no_regimes")
