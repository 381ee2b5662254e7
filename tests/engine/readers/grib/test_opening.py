import subprocess
import sys

import pytest

from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.grib.messages import (
    message,
    stacks,
)


@pytest.mark.parametrize("limit", [{"max_points": 19}, {"max_steps": 1}])
def test_sizes_are_checked_before_values_are_decoded(save, limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        stacks(save(message(), message(day=2)), Limits(**limit))


def test_without_eccodes_the_message_names_the_extra(files, save, monkeypatch):
    source = save(message())
    monkeypatch.setitem(sys.modules, "eccodes", None)
    files.refuse("unsupported_format", "`grib` extra", source)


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
