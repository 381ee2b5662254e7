"""What the Dockerfile's build relies on. `tests/bare_root.py` runs the steps themselves."""

import shutil
import subprocess
import sys
import tomllib

import pytest

from ctc_cli import installation
from tests.servers import ROOT

# Of those that a wheel may expect, python:3.11-slim has glibc, and what apt and Python link to.
GLIBC = {
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
}
SLIM = GLIBC | {"libgcc_s.so.1", "libstdc++.so.6", "libz.so.1"}

needs_ldd = pytest.mark.skipif(not shutil.which("ldd"), reason="ldd is not installed")


@needs_ldd
def test_the_wheels_need_no_library_that_the_slim_image_lacks():
    assert {"libc.so.6", "libstdc++.so.6"} <= installation.system_libraries() <= SLIM


def test_the_check_covers_every_package_of_the_wheel():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert set(installation.PACKAGES) == {
        path.split("/")[-1] for path in build["targets"]["wheel"]["packages"]
    }
    assert all(name.startswith("ctc_") for name in installation.PACKAGES)


def test_the_check_finds_what_is_imported_late_or_by_name_and_no_tool_of_ours():
    modules = installation.modules()
    assert {"eccodes", "h5py", "zarr", "scipy.spatial", "matplotlib.figure"} <= modules
    assert {
        "psycopg",
        "redis",
        "uvloop",
        "ctc_engine.methods.clustering.ward",
        "ctc_migrations.versions.0001_tables",
    } <= modules
    assert not {"pytest", "statsmodels"} & modules


@needs_ldd
def test_the_check_fails_on_a_library_that_cannot_be_loaded(monkeypatch):
    monkeypatch.setattr(installation, "modules", set)
    monkeypatch.setattr(installation, "system_libraries", lambda: {"libc.so.6", "libabsent.so.1"})
    with pytest.raises(OSError, match="libabsent"):
        installation.check()


@needs_ldd
def test_the_builds_check_passes_until_a_driver_breaks(tmp_path):
    steps = (ROOT / "Dockerfile").read_text().splitlines()
    (step,) = (line.split() for line in steps if installation.__name__ in line)
    command = [sys.executable, *step[2:]]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    (tmp_path / "psycopg.py").write_text("raise ImportError('libpq is absent')")
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode != 0
    assert "libpq is absent" in result.stderr
