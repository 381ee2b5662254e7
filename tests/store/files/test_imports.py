import errno
import os
from pathlib import Path

import pytest

from ctc_engine.errors import InputError
from ctc_store.files.imports import expand


@pytest.fixture
def root(tmp_path):
    root = tmp_path.resolve() / "imports"
    (root / "era5").mkdir(parents=True)
    for path in root / "era5/a.nc", root / "era5/b.nc", tmp_path / "outside.nc":
        path.touch()
    (root / "inward.nc").symlink_to(root / "era5/a.nc")
    (root / "outward.nc").symlink_to(tmp_path / "outside.nc")
    (root / "door").symlink_to(tmp_path)
    return root


def test_each_matching_file_is_found_once(root):
    found = expand(root, ["era5/*.nc", "inward.nc"])
    assert found == {root / "era5/a.nc": "era5/a.nc", root / "era5/b.nc": "era5/b.nc"}


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        ("../outside.nc", "path_outside_import_dir"),
        ("{root}/../outside.nc", "path_outside_import_dir"),
        ("outward.nc", "path_outside_import_dir"),
        ("door/*.nc", "path_outside_import_dir"),
        ("era5", "no_matching_files"),
        (".", "no_matching_files"),
        ("*.grib", "no_matching_files"),
    ],
)
def test_a_glob_that_leaves_the_folder_or_finds_nothing_is_refused(root, pattern, code):
    with pytest.raises(InputError) as caught:
        expand(root, [pattern.format(root=root)])
    assert caught.value.code == code


def test_a_name_that_is_not_utf8_is_refused(root):
    (root / os.fsdecode(b"pr\xe9s.grib")).touch()
    with pytest.raises(InputError, match="grib' is not UTF-8"):
        expand(root, ["*.grib"])


def test_a_folder_that_cannot_be_read_is_refused_by_name(root, monkeypatch):
    def locked(path):
        raise PermissionError(errno.EACCES, "Permission denied")

    (root / "era5/zarr.json").touch()
    monkeypatch.setattr(Path, "iterdir", locked)
    with pytest.raises(InputError, match="'era5' cannot be read: Permission denied"):
        expand(root, ["era5"])


def test_a_zarr_folder_is_found_unless_anything_in_it_leads_out(root):
    (store := root / "msl.zarr").mkdir()
    (store / "zarr.json").write_text("{}")
    (store / "chunks").symlink_to(root / "era5")
    (store / "itself").symlink_to(store)
    assert expand(root, ["*.zarr"]) == {store: "msl.zarr"}
    (root / "era5/0").symlink_to(root.parent / "outside.nc")
    with pytest.raises(InputError, match="leads out"):
        expand(root, ["*.zarr"])
