from collections import defaultdict

import eccodes
import numpy as np
import pytest

from ctc_engine.readers import Source, read
from ctc_engine.readers.formats.grib import open_grib
from ctc_engine.specs.dataset import DatasetSpec, Limits
from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import maps


@pytest.mark.parametrize(
    ("name", "members", "runs"),
    [
        ("ecmwf_ens_z500_51members.grib", set(range(51)), 1),
        ("era5_eda_z_t_10members_4times.grib", set(range(10)), 0),
        ("msl_time_x_step.grib2", {0}, 62),
        ("ecmwf_msl_global.grib1", {None}, 1),
        ("msl_global_1deg.grib2", {5}, 1),
    ],
)
def test_real_files_hold_what_plain_eccodes_finds(shared, name, members, runs):
    path, expected, found = shared / "data/formats" / name, defaultdict(list), []
    with eccodes.FileReader(str(path)) as plain:
        for one in plain:
            valid = f"{one['validityDate']}{one['validityTime']:04d}"
            expected[one["shortName"], one["level"], one["number"], valid].append(one.data.astype("f4"))
        corner = one["latitudeOfFirstGridPointInDegrees"], one["longitudeOfFirstGridPointInDegrees"]
    with open_grib(Source(path, name), Limits()) as file:
        for variable in file.variables():
            for level in variable.levels or [None]:
                found += [(variable.name, level or 0, stack) for stack in file.stacks(variable, level)]
    for short, level, stack in found:
        assert (stack.lat[0], stack.lon[0]) == corner
        for time, values in zip(stack.times, maps(stack), strict=True):
            valid = f"{(np.datetime64('2000-01-01T00:00:00') + time).item():%Y%m%d%H%M}"
            np.testing.assert_array_equal(
                values.ravel(), expected[short, level, stack.member or 0, valid].pop(0)
            )
    assert not any(expected.values())
    assert {stack.member for *_, stack in found} == members
    assert len({stack.start for *_, stack in found} - {None}) == runs


def test_a_real_global_field_is_cropped_across_greenwich(shared):
    source = Source(shared / "data/formats/ecmwf_msl_global.grib1", "msl.grib")
    field = read([source], DatasetSpec(region={"south": 30, "north": 60, "west": -10, "east": 37.5}))
    with eccodes.FileReader(str(source.path)) as plain:
        globe = next(plain).data.reshape(361, 720)
    assert_holds(field, [globe[120:59:-1][:, np.arange(-20, 76)] / 100])
