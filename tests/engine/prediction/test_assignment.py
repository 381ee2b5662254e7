from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

from ctc_engine import Fitted, synthetic
from ctc_engine.classification import model_file
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import assign
from ctc_engine.prediction.conform import read_for
from ctc_engine.readers import Source, read
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.dataset import DatasetSpec, Limits, Quantity
from ctc_engine.specs.methods import METHODS
from tests.engine.fields import EVERY_METHOD, field_of, noise, part_of, run

UNCORRELATED = "jenkinson", "litynski", "kruizinga"
TRAINING = {"period": {"end": "2002-12-31"}}


@pytest.fixture(scope="module")
def pressure():
    return synthetic.pressure(days=900)


def saved(maps, folder):
    maps.to_netcdf(folder / "maps.nc")
    return [Source(folder / "maps.nc", "maps.nc")]


@pytest.fixture(scope="module")
def field(pressure, tmp_path_factory):
    return read(saved(pressure, tmp_path_factory.mktemp("pressure")))


@pytest.fixture(scope="module")
def fitted(field):
    return run(field, "kmeans", k=6, restarts=3, selection=TRAINING)


def test_the_methods_tested_are_all_that_can_be_fitted():
    assert {method["name"] for method in EVERY_METHOD} == {name for name in METHODS if not METHODS[name].file}


@pytest.mark.parametrize("method", EVERY_METHOD, ids=lambda method: method["name"])
def test_a_day_has_one_type_alone_in_a_batch_and_however_it_is_saved(method, field, pressure, tmp_path):
    selection = TRAINING | {"region": {"south": 35, "north": 65, "west": -30, "east": 20}}
    preprocessing = {"anomaly": "seasonal", "area_weight": True}
    run(field, selection=selection, preprocessing=preprocessing, **method).save(tmp_path / "model.nc")
    frozen = model_file.load(tmp_path / "model.nc")
    batch = assign(frozen, field).catalogue
    again = np.mean(batch.types[:730] == frozen.catalogue.types)
    assert again == pytest.approx(frozen.summary.diagnostics.get("rule_agreement", 1))

    for day in (3, 750, 899):
        assert assign(frozen, part_of(field, [day])).days() == [batch.days()[day]]

    other = (pressure[730:] / 100).assign_attrs(units="hPa").rename("slp")
    other = other.assign_coords(lon=other.lon % 360).sortby("lon")[:, ::-1].transpose("lon", "time", "lat")
    other.lon.attrs["units"] = "degrees_east"
    new = read_for(frozen.model.preparation, saved(other, tmp_path), DatasetSpec(), Limits())
    assert np.array_equal(assign(frozen, new).catalogue.types, batch.types[730:])


def test_pca_and_coarsening_are_frozen_too(field):
    found = run(field, "kmeans", k=5, restarts=2, selection={"coarsen": 3}, preprocessing={"pca": 4})
    assert np.array_equal(
        assign(found, part_of(field, slice(5, 60))).catalogue.types, found.catalogue.types[5:60]
    )


def test_a_period_chooses_among_days_that_have_been_read(fitted, field):
    days = Fitted(fitted).assign(field, period={"start": "2003-01-01", "end": "2003-01-03"})
    assert days["type"].tolist() == assign(fitted, field).catalogue.types[730:733].tolist()
    with pytest.raises(InputError, match="units can no longer apply"):
        Fitted(fitted).assign(field, units="Pa")


def test_another_grid_is_interpolated(fitted, field, pressure, tmp_path):
    finer = pressure[730:].interp(lat=np.arange(30, 70.1, 1.25), lon=np.arange(-40, 30.1, 1.25))
    found = assign(fitted, read(saved(finer, tmp_path))).catalogue
    assert np.array_equal(found.types, assign(fitted, field).catalogue.types[730:])


def test_an_unheard_of_day_is_an_outlier_and_one_out_of_season_is_marked(field):
    spring = run(field, "ward", k=4, selection={"months": [3, 4, 5]})
    days = part_of(field, [70, 71, 200])
    days.values[1] -= 60
    found = assign(spring, days)
    assert [day["outlier"] for day in found.days()][:2] == [False, True]
    assert [day["flags"] for day in found.days()] == [[], [], ["outside_training_months"]]
    assert found.summary.assigned.days == 2


def test_a_day_needs_most_of_the_area_and_a_gap_is_flagged(fitted, field):
    days = part_of(field, [800, 801, 802])
    days.values[1, :10] = days.values[2, :200] = np.nan
    whole, holed, bare = assign(fitted, days).days()
    assert (whole["flags"], holed["flags"]) == ([], ["partial_area"])
    assert holed["type"] == assign(fitted, part_of(field, [801])).days()[0]["type"]
    assert (bare["type"], bare["reason"]) == (None, "too_little_area")


def test_a_grid_that_covers_too_little_is_refused(fitted, field):
    with pytest.raises(InputError, match="90% of the classification's area"):
        assign(fitted, replace(field, grid=Grid(field.grid.lat, field.grid.lon + 30)))


def heights(metres, level):
    field = noise(60, 5, 6, 1)
    quantity = Quantity(name="geopotential_height", units="m", level=level)
    return field_of((field.values.reshape(60, 5, 6) - 1013) * 10 + metres, quantity=quantity)


@pytest.mark.parametrize(
    ("trained", "new", "accepted"),
    [
        ((5600, None), (5600, 500), True),
        ((5600, 500), (5600, None), True),
        ((5600, None), (3000, 700), False),
        ((5600, 500), (4900, None), False),
        ((5600, 500), (5600, 550), False),
    ],
)
def test_another_level_is_refused_whether_stated_or_not(trained, new, accepted):
    found = run(heights(*trained), "kmeans", k=3, restarts=1)
    if accepted:
        assert np.array_equal(assign(found, heights(*new)).catalogue.types, found.catalogue.types)
    else:
        with pytest.raises(InputError, match="level"):
            assign(found, heights(*new))


def test_another_quantity_is_refused(fitted):
    with pytest.raises(
        InputError, match="is of sea_level_pressure in hPa, but the data is geopotential_height"
    ):
        assign(fitted, heights(1000, 900))


def test_preliminary_days_stay_provisional_when_published_as_final(fitted, field):
    days = replace(part_of(field, [800, 801]), provisional=frozenset([int(field.dates[801])]))
    statuses = (
        [day["status"] for day in assign(fitted, days, AssignmentSpec(publish=how)).days()]
        for how in ("final", "provisional")
    )
    assert list(statuses) == [["final", "provisional"], ["provisional", "provisional"]]


@pytest.mark.parametrize("anomaly", ["mean", "seasonal", "none"])
def test_a_climate_models_own_reference_removes_its_bias(anomaly):
    field = replace(noise(730, 6, 7, 1.5), calendar="noleap")
    found = run(field, "kmeans", k=4, restarts=2, preprocessing={"anomaly": anomaly})
    biased = replace(field, values=field.values + np.linspace(0, 20, 42, dtype="f4"))
    corrected = assign(found, biased, AssignmentSpec(own_reference={"start": "2001-01-01"}))
    assert np.mean(assign(found, biased).catalogue.types == found.catalogue.types) < 0.8
    assert np.array_equal(corrected.catalogue.types, found.catalogue.types)
    assert corrected.summary.assigned.frequency == corrected.summary.training.frequency
    assert corrected.summary.assigned.persistence == corrected.summary.training.persistence


@pytest.mark.parametrize("preprocessing", [{}, {"anomaly": "none"}, {"anomaly": "seasonal", "low_pass": 5}])
@pytest.mark.parametrize("method", ["jenkinson", "gwt", "litynski", "kruizinga"])
def test_a_rule_that_reads_whole_maps_is_rid_of_the_bias_too(method, preprocessing):
    field = noise(730, 12, 14, 2)
    (spec,) = (one for one in EVERY_METHOD if one["name"] == method)
    found = run(field, **spec, preprocessing=preprocessing)
    biased = replace(field, values=field.values + np.linspace(0, 40, 168, dtype="f4"))
    corrected = assign(found, biased, AssignmentSpec(own_reference={"start": "2001-01-01"}))
    assert np.mean(assign(found, biased).catalogue.types == found.catalogue.types) < 0.8
    assert np.array_equal(corrected.catalogue.types, found.catalogue.types)


def test_days_of_another_calendar_are_typed_but_never_published(fitted, field):
    model_run = replace(part_of(field, slice(0, 28)), calendar="360_day")
    assert assign(fitted, model_run).summary.calendar == "360_day"
    with pytest.raises(InputError, match="360_day"):
        assign(fitted, model_run, AssignmentSpec(publish="final"))


def test_a_model_file_that_was_changed_or_is_none_is_refused(fitted, pressure, tmp_path):
    fitted.save(tmp_path / "model.nc")
    changed = xr.load_dataset(tmp_path / "model.nc")
    changed["rule_centres"][0, 0] += 1
    changed.to_netcdf(tmp_path / "changed.nc")
    (tmp_path / "text.nc").write_text("no model")
    with pytest.raises(InputError, match="Export it again"):
        model_file.load(tmp_path / "changed.nc")
    for path in tmp_path / "text.nc", saved(pressure, tmp_path)[0].path:
        with pytest.raises(InputError, match="It is no saved model"):
            model_file.load(path)


def test_gaps_in_a_climate_models_reference_leave_no_bias_behind():
    field = noise(730, 10, 12, 2)
    found = run(field, "kmeans", k=4, restarts=2)
    biased = replace(field, values=field.values + 6)
    for day in range(0, 100, 10):
        biased.values[day, day : day + 10] = np.nan
    corrected = assign(found, biased, AssignmentSpec(own_reference={"start": "2001-01-01"})).catalogue
    assert np.mean(corrected.types == found.catalogue.types) > 0.97
    with pytest.raises(InputError, match="month 3"):
        assign(found, biased, AssignmentSpec(own_reference={"end": "2001-02-28"}))


@pytest.mark.parametrize(
    "spec", [{"selection": {"months": [1, 2, 3]}}, {"preprocessing": {"anomaly": "seasonal"}}]
)
def test_one_years_weather_is_no_climate_of_a_model(spec):
    field = noise(730, 6, 7, 1.5)
    with pytest.raises(InputError, match="so short"):
        assign(run(field, "ward", k=3, **spec), field, AssignmentSpec(own_reference={"end": "2001-12-31"}))


def test_jenkinson_gives_no_type_to_a_day_that_lacks_one_of_its_points(field):
    found, days = run(field, "jenkinson", centre={"lat": 50, "lon": -5}), part_of(field, [0, 1])
    maps = days.values.reshape(2, *field.grid.shape)
    maps[0, 0, 0] = maps[1, field.grid.lat == 55, field.grid.lon == 0] = np.nan
    assert [day["reason"] for day in assign(found, days).days()] == [None, "too_little_area"]


@pytest.mark.parametrize(
    "method",
    [one for one in EVERY_METHOD if METHODS[one["name"]].needs_maps and one["name"] not in UNCORRELATED],
    ids=lambda method: method["name"],
)
def test_a_method_that_correlates_maps_gives_a_flat_one_no_type(method, field):
    days, raw = part_of(field, slice(400)), {"anomaly": "none"}
    days.values[7] = 1013
    found = run(days, preprocessing=raw, **method)
    without = run(part_of(days, np.arange(400) != 7), preprocessing=raw, **method)
    assert np.array_equal(found.catalogue.dates, without.catalogue.dates)
    assert "1 of the 400 days (flat map), the first being 2001-01-08" in found.summary.notes[0]
    assert [day["reason"] for day in assign(found, days).days()[6:9]] == [None, "flat_map", None]
    with pytest.raises(InputError, match="same value everywhere"):
        assign(found, part_of(days, [7]))


def test_kirchhofer_types_a_day_with_one_flat_row_by_its_other_lines(field):
    found = run(field, "kirchhofer", k=4, preprocessing={"anomaly": "none"})
    keys = [int(info.name.removeprefix("Like ").replace("-", "")) for info in found.types]
    days = part_of(field, np.isin(field.dates, keys))
    expected, row = assign(found, days).catalogue.types, slice(len(field.grid.lon))
    days.values[:, row] = days.values[:, row].mean(axis=1, keepdims=True)
    assert np.array_equal(assign(found, days).catalogue.types, expected)
