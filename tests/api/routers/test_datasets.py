import pytest

from tests.operation import WEATHER, fit
from tests.service import WARD

pytestmark = pytest.mark.only("embedded")


def test_a_table_serves_as_surface_weather_but_cannot_be_classified(service):
    id = fit(service)
    days = service.get(f"classifications/{id}/catalogue")["days"]
    text = "date,Here\n" + "".join(f"{day['date']},{day['type']}\n" for day in days)
    table = service.compute("datasets", files=[service.upload(text.encode(), "t.csv")], units="degC")["id"]
    (result,) = service.compute("evaluations", classifications=[id], surface=[{"dataset": table}])["results"]
    (series,) = result["separability"][0]["series"]
    assert [one["mean"] for one in series["types"]] == [1, 2, 3, 4]
    assert service.submit("classifications", 60, dataset=table, method=WARD)["error"]["code"] == "not_a_field"


def test_a_path_may_name_a_zarr_folder(service):
    WEATHER.to_zarr(store := service.imports / "weather.zarr", consolidated=False)
    made = service.compute("datasets", paths=["*.zarr"])
    assert made["report"]["days"] == len(WEATHER)
    assert made["inputs"][0]["size"] == sum(one.stat().st_size for one in store.rglob("*") if one.is_file())
