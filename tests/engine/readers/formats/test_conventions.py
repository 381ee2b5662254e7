"""What CF and its users can say of a map is understood or refused."""

import tarfile
import zipfile

import numpy as np
import pytest
import xarray as xr
import zarr

import ctc_engine as ctc
from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Quantity
from tests.engine.readers.files import LAT, LON, aimed, assert_holds, bounded, noted, record


def with_time(values, **attrs):
    return record(range(len(values))).assign_coords(time=("time", values, attrs))


@pytest.mark.parametrize(
    ("values", "attrs"),
    [
        ([20010101.5, 20010102.5], {"units": "day as %Y%m%d.%f"}),
        ([0, 1], {"units": "days since 2001-01"}),
        ([0, 1], {"units": "days since 2001"}),
        ([0, 24], {"units": "hrs after 2001-01-01"}),
        ([0, 86_400], {"units": "seconds since 2001-01-01", "calendar": "utc"}),
        ([32, 86_432], {"units": "seconds since 2001-01-01", "calendar": "tai"}),
    ],
)
def test_other_spellings_of_time(files, values, attrs):
    assert files.read(with_time(values, **attrs)).dates.tolist() == [20010101, 20010102]


@pytest.mark.parametrize(
    ("attrs", "code", "cause"),
    [
        ({"units": "day as %Y%m%d.%f"}, "invalid_time", "cannot be decoded"),
        ({"calendar": "none"}, "invalid_time", "calendar of its own"),
        ({"month_lengths": [30] * 12}, "invalid_time", "calendar of its own"),
        ({"climatology": "climatology_bounds"}, "not_daily", "climatology"),
    ],
)
def test_time_that_is_no_record_of_days_is_refused(files, attrs, code, cause):
    files.refuse(code, cause, with_time([0, 1], **{"units": "days since 2001-01-01"} | attrs))


def test_a_second_time_counts_if_it_is_a_coordinate(files):
    data = record()
    later = ("time", data.time.values + 48, data.time.attrs)
    assert files.read(data.assign(written=later)).dates[0] == 20010101
    assert (
        files.read(data.assign_coords(time_centered=data.time.variable.to_base_variable())).dates[0]
        == 20010101
    )
    files.refuse("invalid_time", "`time` and `hdate` differ", data.assign_coords(hdate=later))


def test_a_first_record_that_covers_no_time_is_no_part_of_a_day(files):
    data = bounded(record([0, 24, 48, 72], cell_methods="time: mean"), [0, 0, 24, 48], [0, 24, 48, 72])
    for pieces in [data], [data.isel(time=[0]), data.isel(time=[1, 2, 3])]:
        field = files.read(*pieces)
        assert field.dates.tolist() == [20010101, 20010102, 20010103]
        assert_holds(field, data.msl[1:] / 100)


@pytest.mark.parametrize(
    ("name", "attrs", "how"),
    [
        ("tasmax", {"cell_methods": "time: maximum"}, "max"),
        ("tas", {"cell_methods": "area: mean time: minimum (interval: 1 hour)"}, "min"),
        ("mx2t", {}, "max"),
        ("mn2t6", {}, "min"),
        ("tas", {"cell_methods": "time: mean"}, "mean"),
    ],
)
def test_a_days_extreme_is_the_extreme_of_its_steps(files, name, attrs, how):
    data = record(range(48), name, "K", 288, 8, **attrs)
    assert_holds(files.read(data), getattr(data[name].coarsen(time=24), how)() - 273.15)


def test_totals_of_anything_are_added_up_and_other_statistics_are_not_combined(files):
    ends = np.arange(6, 54, 6)
    sunshine = bounded(record(ends, "sund", "s", 9000, 9000, cell_methods="time: sum"), ends - 6, ends)
    assert_holds(files.read(sunshine), sunshine.sund.coarsen(time=4).sum(), atol=0.01)
    files.refuse("not_daily", "do not add up", record(ends - 6, cell_methods="time: median"))
    files.refuse(
        "mixed_quantities", "maximum", record([0, 24]), record([48, 72], cell_methods="time: maximum")
    )


@pytest.mark.parametrize(
    "attrs",
    [
        {"cell_methods": "realization: standard_deviation"},
        {"cell_methods": "time: range"},
        {"standard_name": "air_temperature standard_error"},
        {"units_metadata": "temperature: difference"},
    ],
)
def test_a_spread_or_a_difference_is_not_its_quantity(files, attrs):
    data = record(name="tas", units="K", mean=3, spread=2, **attrs)
    assert_holds(files.read(data), data.tas)
    model = aimed(LAT, LON, Quantity(name="temperature", units="degC"))
    files.refuse("wrong_quantity", "no temperature", data, options=model, variable="tas")


@pytest.mark.parametrize(
    "attrs",
    [{"standard_name": "atmosphere_hybrid_sigma_pressure_coordinate"}, {"formula_terms": "a: a b: b ps: ps"}],
)
@pytest.mark.parametrize("name", ["T", "z"])
def test_model_levels_are_no_pressure_levels(files, attrs, name):
    data = record(name=name, units="K" if name == "T" else "m", mean=270, spread=5).expand_dims(
        lev=[524.687, 859.535]
    )
    data.lev.attrs = {"units": "hPa"} | attrs
    for own, level in (data, 859.535), (data, None), (data.isel(lev=1), 859.535):
        files.refuse("unsupported_level", "model levels", own, level=level)


def test_temperature_aloft_or_of_a_layer_is_not_that_at_the_ground(files):
    def at(hours, metres):
        height = ((), metres, {"units": "m", "positive": "up"})
        return record(hours, "ta", "K", 280, 5).assign_coords(height=height)

    assert len(files.read(at([0], 2), at([24], 1.5)).dates) == 2
    files.refuse("mixed_quantities", "`height` 100 m", at([0], 2), at([24], 100))
    layer = record(name="ta", units="K", mean=270, spread=5, cell_methods="plev: mean")
    files.refuse(
        "unsupported_level", "a layer", layer.assign_coords(plev=((), 500, {"units": "hPa"})), level=500
    )


def test_a_level_picks_among_variables_that_are_named_for_theirs(files):
    heights = {"HGT_surface": 300, "HGT_850mb": 1500, "HGT_500mb": 5500}
    data = xr.merge(
        [
            record(name=n, units="m", mean=h, spread=50, long_name="Geopotential Height")
            for n, h in heights.items()
        ]
    )
    field = files.read(data, level=500)
    assert (field.variable, field.quantity.level) == ("HGT_500mb", 500)


def test_pressure_is_known_by_a_bare_name_and_any_name_by_the_users_word(files):
    assert_holds(files.read(record(name="mean_sea_level_pressure")), record().msl / 100)
    unknown, model = record(name="var151", units=""), aimed(LAT, LON)
    assert_holds(files.read(unknown, options=model, variable="var151", units="Pa"), record().msl / 100)
    assert_holds(files.read(unknown, quantity="sea_level_pressure", units="Pa"), record().msl / 100)
    files.refuse("implausible_values", "`units` to `Pa`", unknown, quantity="sea_level_pressure", units="hPa")
    files.refuse("wrong_quantity", "no sea_level", record(name="sp"), options=model, variable="sp")


def test_a_model_of_a_variable_that_was_once_unknown_still_reads_it(files):
    data = record(name="mx2t", units="K", mean=290, spread=5)
    assert_holds(files.read(data, options=aimed(LAT, LON, Quantity(name="mx2t", units="K"))), data.mx2t)


def wrf(drift=0):
    lat, lon = np.meshgrid(LAT, LON, indexing="ij")
    dimensions, moved = ("Time", "south_north", "west_east"), drift * np.arange(4)[:, None, None]
    return xr.Dataset(
        {"slp": (dimensions, record(range(4)).msl.values, {"units": "Pa"})},
        {
            "XLAT": (dimensions, lat + moved, {"units": "degree_north"}),
            "XLONG": (dimensions, lon + 0 * moved, {"units": "degree_east"}),
            "XTIME": ("Time", np.arange(4) * 360.0, {"units": "minutes since 2001-01-01 00:00:00"}),
        },
    )


def test_places_that_repeat_along_time_are_read_unless_they_move(files):
    assert_holds(files.read(wrf()), [wrf().slp.mean("Time") / 100])
    files.refuse("unsupported_grid", "moving nest", wrf(drift=0.1))


@pytest.mark.parametrize("attrs", [{"units": "m"}, {"units": "km"}, {}])
def test_metres_on_a_projection_are_never_called_degrees(files, attrs):
    data = record().rename(lat="y", lon="x")
    data = data.assign_coords(y=("y", LAT * 1e4, attrs), x=("x", LON * 1e4, attrs))
    files.refuse("unsupported_grid", "projected grid", data)


def test_longitudes_from_another_meridian_are_refused(files):
    data = record(grid_mapping="crs").assign(crs=((), 0, {"longitude_of_prime_meridian": 2.337}))
    files.refuse("unsupported_grid", "Greenwich", data)


def test_a_time_axis_that_repeats_is_named_as_that(files):
    files.refuse("conflicting_maps", "time axis has 2001-01-02 00:00 twice", record([0, 24, 24, 48]))


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_tar_is_named_as_that(files, mode):
    inside, archive = files.save(record()), files.new()
    with tarfile.open(archive.path, mode) as tar:
        tar.add(inside.path, "msl.nc")
    files.refuse("unsupported_format", "tar archive", archive)


@pytest.mark.parametrize("flavour", ["zarr2", "zarr3"])
def test_an_absent_chunk_of_zarr_is_its_fill_value(files, flavour):
    data = record(name="pr", units="mm/day", mean=5, spread=5)
    data.pr[2:4] = data.pr[0, :2] = 0
    data.pr.encoding = {"chunks": (1, 2, 5), "_FillValue": 0.0 if flavour == "zarr2" else -9999.0}
    data.pr.encoding |= {"fill_value": 0.0} if flavour == "zarr3" else {}
    source = files.save(data, flavour)
    stored = zarr.open_array(source.path / "pr")
    stored[:] = stored[:]  # The library leaves out chunks that are all fill.
    assert stored.nchunks_initialized == stored.nchunks - 5
    assert_holds(files.read(source), data.pr)


RAIN = record(range(0, 144, 24), "pr", "mm/day", 5, 5)


@pytest.mark.parametrize("zipped", [False, True])
def test_what_is_not_ours_among_the_files_is_passed_over_with_a_note(tmp_path, zipped):
    (folder := tmp_path / "download").mkdir()
    record().to_netcdf(folder / "instant.nc")
    RAIN.to_netcdf(folder / "accum.nc")
    record(name="z", units="m2 s-2").isel(time=0, drop=True).to_netcdf(folder / "orography.nc")
    (folder / "Info.txt").write_text("About these files\n")
    (folder / "instant.grib.5b7b6.idx").write_bytes(b"\x80\x04\x00\x00")
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    given = tmp_path / "download.zip" if zipped else folder / "*"
    field = ctc.read(given)
    assert_holds(field, record().msl / 100)
    assert noted(field, "accum.nc and 1 other file")
    assert noted(field, "Info.txt and 1 other file")
    for spec in {"variable": "pr"}, {"quantity": "precipitation"}:
        assert_holds(ctc.read(given, **spec), RAIN.pr)


@pytest.mark.parametrize("content", [b"404 Not Found", b"<html>", b"CDF\x01\0\0\0\0", b"\x00\x01", b""])
def test_a_download_that_failed_is_never_passed_over(files, save, content):
    with pytest.raises(InputError, match=r"file1.nc: .*[Dd]ownload it again|file1.nc: It is not NetCDF"):
        files.read(save(content), record())


def test_a_file_of_ours_that_cannot_be_used_is_refused_beside_those_that_can(files):
    files.refuse("unknown_units", "has no units", record([0, 24]), record([48, 72], units=""), RAIN)


def test_files_of_other_levels_are_passed_over(files):
    def at(level, mean):
        return record(name="z", units="m", mean=mean, spread=50).assign_coords(
            plev=((), level, {"units": "hPa"})
        )

    assert_holds(files.read(at(850, 1500), at(500, 5500), level=500), at(500, 5500).z)
    files.refuse("no_level", "is at 850", at(850, 1500), level=500)


def test_real_maps_of_one_hour_are_flagged_beside_means_of_four(shared, tmp_path):
    path = shared / "data/formats/era5_msl_global_2p5_6h_djf2025-26.nc"
    box = {"south": 30, "north": 60, "west": -20, "east": 30}
    ctc.fit(ctc.read(path, region=box), "kmeans", k=9, restarts=3).save(tmp_path / "model.nc")
    fitted, maps = ctc.load(tmp_path / "model.nc"), xr.load_dataset(path).msl
    means = maps.resample(valid_time="D").mean().assign_attrs(cell_methods="time: mean")
    for given, flags in (
        (maps, []),
        (means, []),
        (maps[::2], ["thinly_sampled"]),
        (maps[::4], ["thinly_sampled"]),
    ):
        assert fitted.assign(given)["flags"].tolist() == [flags] * 90
    assert ctc.fit(maps[::4], "ward", k=3).assign(maps[2::4])["flags"].tolist() == [[]] * 90


def test_how_days_were_sampled_is_stored_with_them(files, tmp_path):
    field = files.read(record([*range(0, 72, 24), *range(72, 120, 6)]))
    field.save(tmp_path)
    assert list(type(field).open(tmp_path).samples.values()) == [1, 1, 1, 4, 4]


def test_a_table_is_read_without_the_pictures_and_maps_beside_it(files, tmp_path):
    (tmp_path / "load.csv").write_text("date,load (MW)\n2001-12-30,5\n")
    (tmp_path / "load.png").write_bytes(b"\x89PNG\0")
    record().to_netcdf(tmp_path / "msl.nc")
    assert noted(ctc.read(tmp_path / "load.*"), "load.png")
    assert ctc.read(tmp_path / "*", table={}).names == ("load",)
    with pytest.raises(InputError, match="leave out `table`"):
        ctc.read(tmp_path / "msl.nc", table={})


@pytest.mark.parametrize("name", ["fhour", "forecast_time", "leadtime_hour", "tau", "L"])
def test_a_lead_without_units_is_not_dropped(files, name):
    files.refuse("invalid_time", "need values and units", record().assign_coords({name: 72}))


def test_a_forecast_that_has_lost_its_leads_is_refused_and_wgrib2s_has_its_start(files):
    data = record([0], GRIB_dataType="fc")
    data.time.attrs["standard_name"] = "forecast_reference_time"
    files.refuse("invalid_time", "has only its start", data)
    data = record([24, 48])
    data.time.attrs |= {"reference_time_type": 3, "reference_time": 978_307_200.0}
    assert noted(files.read(data), "the run of 2001-01-01T00:00")


@pytest.mark.parametrize("name", ["date", "time_instant", "average_T1", "average_DT"])
def test_a_coordinate_that_says_the_time_again_is_harmless(files, name):
    data = record(range(0, 48, 6))
    attrs = {"units": "days"} if name == "average_DT" else data.time.attrs
    field = files.read(data.assign_coords({name: ("time", data.time.values // 24 * 24, attrs)}))
    assert (field.dates.tolist(), field.provisional) == ([20010101, 20010102], frozenset())


def test_levels_count_under_other_names_and_in_wgrib2s_attribute(files):
    heights = record(name="z", units="m", mean=5300, spread=50)
    files.refuse("no_level", "is at 500", heights.assign_coords(pressure=500), level=550)
    freezing = record(name="HGT_0Cisotherm", units="m", mean=3000, spread=50, level="0C isotherm")
    freezing.HGT_0Cisotherm.attrs |= {"short_name": "HGT_0Cisotherm", "long_name": "Geopotential Height"}
    files.refuse("unsupported_level", "0C isotherm", freezing, level=700)


def test_the_height_of_the_ground_is_no_pressure_levels(files):
    ground = record(name="z", units="m2 s-2", mean=3000, GRIB_typeOfLevel="surface")
    files.refuse(
        "mixed_quantities", "Set `variable`", ground, record(name="t2m", units="K", mean=280, spread=5)
    )


def test_an_extreme_is_known_by_its_label_and_must_cover_the_day(files):
    data = record(range(48), "TREFHTMX", "K", 288, 8, long_name="Maximum reference height temperature")
    assert_holds(files.read(data), data.TREFHTMX.coarsen(time=24).max())
    label = "Maximum temperature at 2 metres in the last 6 hours"
    files.refuse("no_complete_day", "covered whole", record([24, 48], "mx2t6", "K", 288, 8, long_name=label))
