import subprocess
import sys

import numpy as np
import pytest

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib import is_grib
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import MAP, axes, maps, message, stacks


@pytest.mark.parametrize("limit", [{"max_points": 19}, {"max_steps": 1}])
def test_sizes_are_checked_before_values_are_decoded(save, limit):
    ((name, most),), source = limit.items(), save(message(), message(day=2))
    with pytest.raises(InputError, match=name) as caught:
        stacks(source, Limits(**limit))
    assert "narrow" not in caught.value.detail
    np.testing.assert_array_equal(maps(*stacks(source, Limits(**{name: most + 1}))), [MAP] * 2)


def test_a_smaller_file_comes_within_the_limits(save):
    small = message(MAP[:2], grid=axes(lat=(40, 42.5), shape=(2, 5)))
    np.testing.assert_array_equal(maps(*stacks(save(small), Limits(max_points=19, max_steps=1))), [MAP[:2]])


def test_without_eccodes_the_message_names_the_extra(files, save, monkeypatch):
    source = save(message())
    monkeypatch.setitem(sys.modules, "eccodes", None)
    files.refuse("unsupported_format", "`grib` extra", source)
    assert is_grib(source)
    monkeypatch.undo()
    assert_holds(files.read(source), [MAP / 100])


@pytest.mark.parametrize("first", ["h5py, netCDF4", "netCDF4"])
def test_eccodes_loads_late_beside_the_hdf5_libraries_and_exits_cleanly(save, first):
    script = f"""
import pathlib, sys, {first}
from ctc_engine.readers import Source, read
assert "eccodes" not in sys.modules
read([Source(pathlib.Path(sys.argv[1]), "a.grib")])
import h5py
netCDF4.Dataset(sys.argv[1] + ".nc", "w").close()
h5py.File(sys.argv[1] + ".nc").close()
"""
    command = [sys.executable, "-c", script, save(message()).path]
    done = subprocess.run(command, capture_output=True, timeout=90)
    assert (done.returncode, done.stderr) == (0, b"")
