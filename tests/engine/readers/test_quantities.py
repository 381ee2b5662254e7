import pytest
import xarray as xr

from ctc_engine.specs.dataset import Quantity
from tests.engine.readers.files import LAT, LON, aimed, assert_holds, noted, record


def height(mean=5500, **attrs):
    return record(name="z", units="m", mean=mean, spread=100, **attrs)


def temperature(name, hours=(0, 24)):
    return record(hours, name, "K", 280, 5, standard_name="air_temperature")


@pytest.mark.parametrize("units", ["hPa", "mb", "millibars", "mbar"])
def test_hectopascals_have_many_names(files, units):
    assert_holds(files.read(record(units=units, mean=1010, spread=8)), record().msl / 100)


def test_units_that_contradict_the_values_are_refused_until_overridden(files):
    data = record(mean=1010, spread=8)
    files.refuse("implausible_values", "`units`", data)
    assert_holds(files.read(data, units="hPa"), data.msl)
    files.refuse("implausible_values", "`units`", height(55_000))
    files.refuse("implausible_values", "`units`", record(name="t2m", mean=10, spread=5, units="K"))
    files.refuse("unknown_units", "`units`", record(units=""))


@pytest.mark.parametrize(("units", "levels"), [("hPa", [850, 500]), ("Pa", [85_000, 50_000])])
def test_geopotential_at_a_level_becomes_height(files, units, levels):
    axis = xr.DataArray(levels, dims="plev", name="plev")
    data = xr.concat([height(1500), height()], axis) * 9.80665
    data.z.attrs["units"], data.plev.attrs["units"] = "m**2 s**-2", units
    field = files.read(data, level=500)
    assert_holds(field, height().z, atol=2e-3)
    assert (field.quantity.name, field.quantity.level) == ("geopotential_height", 500)
    files.refuse("ambiguous_level", "850, 500", data)
    files.refuse("no_level", "850, 500", data, level=700)


def test_heights_without_a_stated_level_must_fit_one(files):
    assert files.read(height(), level=500).quantity.level == 500
    files.refuse("implausible_values", "`level`", height(), level=850)
    files.refuse("mixed_quantities", "one pressure level", height(), height(3000, hours=[144, 168]))


@pytest.mark.parametrize(("level", "mean"), [(1000, 110), (925, 760), (850, 1450), (700, 3000)])
def test_low_geopotential_labelled_as_metres_is_refused(files, level, mean):
    data = height(mean * 9.80665)
    files.refuse("ambiguous_level", "geopotential", data)
    files.refuse("implausible_values", "`units`", data, level=level)
    assert_holds(files.read(data, level=level, units="m2 s-2"), data.z / 9.80665)


@pytest.mark.parametrize(("level", "mean"), [(975, 320), (950, 540)])
def test_geopotential_as_large_as_a_middle_height_is_known_by_its_relief(files, level, mean):
    data = record(name="z", units="m", mean=mean * 9.80665, spread=110 * 9.80665)
    model = aimed(LAT, LON, Quantity(name="geopotential_height", units="m", level=500))
    for options in None, model:
        files.refuse("ambiguous_level", "geopotential", data, options=options)
    assert_holds(files.read(data, level=level, units="m2 s-2"), data.z / 9.80665)
    pole_to_tropics = record(name="z", units="m", mean=5300, spread=800)
    assert_holds(files.read(pole_to_tropics), pole_to_tropics.z)


def test_a_level_may_be_in_the_name_and_a_models_level_is_none(files):
    low = record(name="z925", units="m", mean=760, spread=50)
    assert str(files.read(low).quantity) == "geopotential_height at 925 hPa in m"
    files.refuse("no_level", "925", low, level=850)
    assert str(files.read(temperature("t850")).quantity) == "temperature at 850 hPa in degC"
    lowest = temperature("t").expand_dims(level=[137])
    lowest.level.attrs["long_name"] = "model_level_number"
    assert files.read(lowest).quantity.level is None


def test_the_variable_is_chosen_in_order_and_never_surface_pressure(files):
    names = ["msl", "prmsl", "slp", "psl", "mslet"]
    data = xr.merge([record(name=name) for name in ["sp", *names[::-1]]] + [height()])
    for name in [*names, "z"]:
        field = files.read(data)
        assert field.variable == name
        assert noted(field, f"Read `{name}`, and not `sp`")
        data = data.drop_vars(name)
    files.refuse("ambiguous_variable", "not sea level pressure", data)
    assert_holds(files.read(data, variable="sp"), data.sp, atol=0.01)
    files.refuse("ambiguous_variable", "`sp`, `u`", data.assign(u=data.sp))
    files.refuse("no_variable", "`sp`", data, variable="msl")


def test_files_of_different_things_are_not_joined(files):
    assert noted(files.read(record(), height()), "Passed over file2.nc")
    for name in "tasmax", "t850":
        files.refuse("mixed_quantities", f"`{name}`", temperature("t2m"), temperature(name, [48, 72]))
    assert len(files.read(temperature("t2m"), temperature("tas", [48, 72])).dates) == 4
    files.refuse("mixed_grids", "`region`", record(), record(lon=LON + 1))
    other = record()
    other.time.attrs["calendar"] = "noleap"
    files.refuse("mixed_calendars", "noleap", record(), other)
