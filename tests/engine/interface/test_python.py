import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_engine import synthetic

MAPS = synthetic.pressure(days=400, step=5)


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(MAPS[:365], "kmeans", k=4, restarts=3)


@pytest.mark.parametrize(
    "name",
    ["weurope_msl", "iberia_slp", "v2003_packed", "global_2p5_6h", "onestep", "cordex", "iberia_precip"],
)
@pytest.mark.parametrize("options", [{}, {"decode_coords": "all"}, {"decode_cf": False}])
def test_an_open_dataset_is_read_as_its_file_is(shared, name, options):
    (path,) = (shared / "data").glob(f"*/*{name}*")
    with xr.open_dataset(path, **options) as opened:
        ours, files = ctc.read(opened), ctc.read(path)
    np.testing.assert_allclose(ours.values, files.values, atol=1e-3)
    assert np.array_equal(ours.dates, files.dates)
    assert (ours.quantity, ours.provisional) == (files.quantity, files.provisional)


def test_reading_leaves_the_callers_array_alone_and_checks_its_units():
    before = MAPS.copy(deep=True)
    ctc.read(MAPS)
    assert MAPS.identical(before)
    with pytest.raises(ctc.InputError, match="units"):
        ctc.read((MAPS / 100).assign_attrs(units="Pa"))


def test_a_pattern_of_files_gives_the_same_catalogue_as_the_array(fitted, tmp_path):
    for part in 0, 1:
        MAPS[:365][part::2].to_netcdf(tmp_path / f"msl_{part}.nc")
    assert ctc.fit(tmp_path / "msl_*.nc", "kmeans", k=4, restarts=3).catalogue.equals(fitted.catalogue)
    with pytest.raises(ctc.InputError, match="No file"):
        ctc.read(tmp_path / "slp_*.nc")


def test_a_saved_model_types_new_days_under_its_new_names(fitted, tmp_path):
    fitted.renamed({2: "Blocking"}).save(tmp_path / "model.nc")
    loaded = ctc.load(tmp_path / "model.nc")
    days = loaded.assign(MAPS[360:])
    assert loaded.types.name.tolist() == ["Type 1", "Blocking", "Type 3", "Type 4"]
    with pytest.raises(ctc.InputError, match="1 to 4"):
        fitted.renamed({0: "Blocking"})
    assert days.index.equals(pd.date_range("2001-12-27", periods=40))
    assert days.type[:5].tolist() == fitted.catalogue.type[-5:].tolist()


def test_a_360_day_catalogue_has_its_own_dates():
    maps = MAPS.assign_coords(time=xr.date_range("2001-01-01", periods=400, calendar="360_day"))
    assert str(ctc.fit(maps, "ward", k=3).catalogue.index[59]).startswith("2001-02-30")


def test_an_ensemble_in_xarray_gives_probabilities(fitted):
    members = xr.concat([MAPS[first : first + 2].drop_vars("time") for first in (0, 0, 50, 90)], "number")
    run = members.rename(time="step").assign_coords(
        number=range(4), step=pd.to_timedelta([1, 2], "D"), time=pd.Timestamp("2002-05-01")
    )
    found = fitted.forecast(run.assign_coords(valid_time=run.time + run.step))
    expected = np.bincount(fitted.catalogue.type.iloc[[1, 1, 51, 91]], minlength=5)[1:] / 4
    assert found.loc["2002-05-01T00:00", "2002-05-03"].tolist() == expected.tolist()


@pytest.mark.parametrize("k", [3, 5])
def test_a_run_of_other_types_is_neither_drawn_nor_summed_up(fitted, k):
    run = ctc.fit(MAPS[:60], "ward", k=k).forecast(synthetic.ensemble(MAPS[:2], members=2))
    with pytest.raises(ctc.InputError, match="another classification"):
        fitted.plot("probabilities", run=run)
    with pytest.raises(ctc.InputError, match="another classification"):
        fitted.outlook(run)


def test_a_pandas_series_is_separated_by_type_and_reported(fitted, tmp_path):
    load = (fitted.catalogue.type * 10.0 + 500).rename("load")
    found = ctc.evaluate(
        {"mine": fitted, "ward": ctc.fit(fitted.field, "ward", k=3)}, surface={"power": load}
    )
    assert found.metrics.ev["mine"] == pytest.approx(fitted.summary.ev)
    assert found.table("separability").query("label == 'mine'")["mean"].tolist() == [510, 520, 530, 540]
    found.report(tmp_path / "report.html")
    assert f"{fitted.summary.ev:.4f}" in (tmp_path / "report.html").read_text()


def test_a_studys_members_are_ordinary_classifications(fitted):
    study = ctc.run_study(MAPS[:365], methods=[{"name": "kmeans", "k": [3, 4], "restarts": 3}])
    assert study.classifications["kmeans k=4"].catalogue.equals(fitted.catalogue)


def test_variables_of_one_quantity_are_told_apart_by_name():
    def kelvin(name, seed):
        return (
            (synthetic.pressure(days=90, step=5, seed=seed) / 360)
            .rename(name)
            .drop_attrs(deep=False)
            .assign_attrs(units="K", standard_name="air_temperature")
        )

    highs, lows = kelvin("tasmax", 1), kelvin("tasmin", 2)
    both = ctc.fit(highs, "kmeans", k=3, restarts=2, others=[lows])
    assert both.assign([lows.to_dataset().assign(tasmax=highs)]).type.equals(both.catalogue.type)
    with pytest.raises(ctc.InputError, match="tasmin"):
        both.assign(highs)
    with pytest.raises(ctc.InputError, match="has `tasmax` where the data has `tasmin`"):
        ctc.fit(highs, "ward", k=3).assign(lows)
