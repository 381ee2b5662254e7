import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctc_engine.classification.classify import classify
from ctc_engine.data.field import Field
from ctc_engine.readers.load import slabs
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import GLOBE, LAT, LON, Files, assert_holds, noted, packed, record


def turned(data, origin):
    return data.assign_coords(lon=data.lon.copy(data=(data.lon - origin) % 360 + origin)).sortby("lon")


@pytest.mark.parametrize("origin", [0, -180, 20])
@pytest.mark.parametrize(("west", "east"), [(-10, 37.5), (160, -152.5)])
def test_a_box_may_cross_any_seam(files, origin, west, east):
    data = record([0], lat=np.arange(90, -91, -2.5), lon=GLOBE)
    stored = turned(data, origin).isel(lon=[*range(144), 0])
    stored["lon"] = stored.lon.copy(data=np.arange(145) * 2.5 + origin)
    field = files.read(stored, region={"south": 30, "north": 60, "west": west, "east": east})
    assert field.grid.size == 260
    assert_holds(field, data.msl.sel(lat=np.arange(30, 61, 2.5), lon=(west + GLOBE[:20]) % 360) / 100)


@pytest.mark.parametrize("west", [-20, 100])
def test_a_box_off_the_grid_is_refused_with_the_extent(files, west):
    region = {"south": 40, "north": 45, "west": west, "east": west + 20}
    files.refuse("region_outside_grid", "5°W to 5°E", record(), region=region)


def test_missing_points_stay_missing_and_are_reported(files):
    data = record()
    data.msl[:, 0, :2] = data.msl[3, 2, 2] = np.nan
    field = files.read(packed(data))
    assert_holds(field, data.msl / 100)
    assert noted(field, "any day at 2 points")
    assert noted(field, "some days at 1 point")


@pytest.mark.parametrize("limit", [name for name in Limits.model_fields if "download" not in name])
def test_limits_are_met_before_values_are_read(files, limit):
    implausible = files.save(record(mean=0), "zarr3")
    if "zip" in limit:
        implausible = files.zipped(implausible)
    files.refuse("limit_exceeded", limit, implausible, options={"limits": Limits(**{limit: 5})})


def test_values_stream_into_a_folder_that_a_failure_leaves_empty(files, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(slabs, "_TILE_VALUES", 50)
    folder, data = tmp_path_factory.mktemp("field"), record(range(0, 144, 12))
    files.refuse("no_data", "constant", record(spread=0), options={"folder": folder})
    assert not list(folder.iterdir())
    data.msl[-1] = np.nan
    field = files.read(data, options={"folder": folder})
    assert not field.values.flags.writeable
    field.save(folder)
    assert_holds(Field.open(folder), data.msl[:10].coarsen(time=2).mean() / 100)
    assert Field.open(folder).report() == field.report()


def test_memory_follows_the_region_and_not_the_files(files):
    data = record(range(0, 2400, 6), lat=np.arange(90, -91, -2.5), lon=GLOBE)
    source = files.save(data)
    tracemalloc.start()
    try:
        field = files.read(source, region={"south": 30, "north": 60, "west": -10, "east": 37.5})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert field.values.shape == (100, 260)
    assert peak < data.msl.nbytes / 8


NETCDF = "NETCDF3_CLASSIC", "NETCDF3_64BIT_DATA", "NETCDF4_CLASSIC", "NETCDF4"
FORMS = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["msl", "slp", "psl"]),
        "units": st.sampled_from([("Pa", 1), ("mb", 100), ("kPa", 1000)]),
        "order": st.permutations(["time", "lat", "lon"]),
        "direction": st.sampled_from([1, -1]),
        "origin": st.sampled_from([0, -180, -360, 1]),
        "precision": st.sampled_from(["f4", "f8"]),
        "packed": st.booleans(),
        "flavour": st.sampled_from([*NETCDF, "zarr2", "zarr3", "grib1", "grib2"]),
        "zipped": st.booleans(),
    }
)


def types(field):
    return classify(field, ClassificationSpec(method={"name": "ward", "k": 3})).catalogue.types.tolist()


def saved(files, data, form):
    data = data.isel(lat=slice(None, None, form["direction"]))
    if form["flavour"].startswith("grib"):
        return files.save_grib(data, form["flavour"][-1])
    data = turned(data, form["origin"]).transpose(*form["order"])
    units, size = form["units"]
    data["msl"] = (data.msl / size).assign_attrs(units=units)
    data = data.assign_coords({axis: data[axis].astype(form["precision"]) for axis in ("lat", "lon")})
    data = packed(data) if form["packed"] else data
    return files.save(data.rename(msl=form["name"]), form["flavour"])


@settings(max_examples=40, deadline=None)
@given(forms=st.lists(FORMS, min_size=1, max_size=4), owners=st.permutations(range(48)))
def test_the_same_days_give_the_same_field_and_catalogue_however_they_are_saved(
    tmp_path_factory, forms, owners
):
    files = Files(tmp_path_factory.mktemp("forms"))
    truth = record(range(0, 288, 6), lat=LAT + 0.1, lon=LON + 0.3)
    sources = []
    for index, form in enumerate(forms):
        source = saved(files, truth.isel(time=owners[index :: len(forms)]), form)
        sources.append(files.zipped(source) if form["zipped"] else source)
    field = files.read(*sources)
    assert field.dates.tolist() == list(range(20010101, 20010113))
    np.testing.assert_allclose([*field.grid.lat, *field.grid.lon], [*truth.lat, *truth.lon], atol=1e-4)
    assert_holds(field, truth.msl.coarsen(time=4).mean() / 100)
    assert not field.provisional
    assert types(field) == types(files.read(truth))
