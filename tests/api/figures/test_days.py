import pytest

from tests.operation import WEATHER, dated, fit, issue, publish
from tests.service import refusal


@pytest.mark.only("deployed")
def test_a_days_map_follows_its_revisions_and_a_day_without_one_says_why(service):
    id = fit(service)

    def map_of(date, of=id):
        return service.http.get(f"classifications/{of}/catalogue/{date}/map.png")

    publish(service, id, dated(WEATHER[[380]], "2002-01-01"), "provisional")
    first = map_of("2002-01-01").raise_for_status()
    publish(service, id, dated(WEATHER[[390]], "2002-01-01"))
    assert map_of("2002-01-01").raise_for_status().content != first.content
    service.http.delete(f"classifications/{id}/catalogue/2002-01-01").raise_for_status()
    assert "has no type" in refusal(map_of("2002-01-01"), 422, "figure_not_available")
    issue(service, id, "2002-01-01", [[1]])
    assert "forecast day" in refusal(map_of("2002-01-01"), 422, "figure_not_available")

    assert map_of("2001-06-01").raise_for_status().content.startswith(b"\x89PNG")
    model = service.upload(service.http.get(f"classifications/{id}/model.nc").content)
    imported = service.compute("models", file=model)["id"]
    assert "imported model" in refusal(map_of("2001-06-01", imported), 422, "figure_not_available")
    refusal(map_of("2001-02-30"), 422, "invalid_date")
