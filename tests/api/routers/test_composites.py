"""Outside catalogues, and other datasets by type."""

import numpy as np
import pytest
import xarray as xr

from tests.operation import WEATHER, fit

pytestmark = pytest.mark.only("embedded")


def test_an_exported_cla_catalogue_imports_as_the_same_types(service):
    id = fit(service)
    dataset = service.get(f"classifications/{id}")["spec"]["dataset"]
    file = service.upload(service.http.get(f"classifications/{id}/catalogue?format=cla").content, "ours.cla")
    again = service.compute("classifications", dataset=dataset, method={"name": "imported"}, catalogue=file)
    (found,) = service.compute("evaluations", classifications=[id, again["id"]])["comparisons"]
    assert np.trace(found["counts"]) == found["days"] == again["summary"]["days"]
    assert again["provenance"]["inputs"][-1]["name"] == "ours.cla"
    refused = service.http.post("classifications", json={"dataset": dataset, "method": {"name": "imported"}})
    assert "go together" in refused.json()["detail"]


def test_another_dataset_is_averaged_by_type_as_netcdf_and_maps(service, tmp_path):
    id = fit(service)
    warmth = (WEATHER[:40, ::2] / 360).rename("t2m").drop_attrs(deep=False).assign_attrs(units="K")
    warmth.to_netcdf(tmp_path / "t2m.nc")
    dataset = service.compute("datasets", files=[service.upload((tmp_path / "t2m.nc").read_bytes())])["id"]
    made = service.compute(f"classifications/{id}/composites", dataset=dataset)
    (tmp_path / "maps.nc").write_bytes(service.http.get(f"composites/{made['id']}/composites.nc").content)
    types = np.array([day["type"] for day in service.get(f"classifications/{id}/catalogue")["days"][:40]])
    expected = warmth[types == types[0]].mean("time") - 273.15
    means = xr.load_dataset(tmp_path / "maps.nc")["mean"]
    np.testing.assert_allclose(means.sel(type=types[0]), expected, atol=1e-3)
    assert made["days"] == np.bincount(types, minlength=5)[1:].tolist()
    assert service.http.get(f"composites/{made['id']}/plot.png").content.startswith(b"\x89PNG")
