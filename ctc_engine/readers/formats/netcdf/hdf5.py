"""Whether a NetCDF 4 file is whole, and holds its own data. HDF5 has three ways to read other files."""

from pathlib import Path

import h5py

from ctc_engine.errors import InputError


def require_self_contained(path: Path) -> None:
    try:
        with h5py.File(path, "r", locking=False) as file:
            links: list[tuple[bytes, int]] = []
            file.id.links.visit(lambda name, link: links.append((name, link.type)), info=True)
            # Links come first, as opening an object would follow them.
            if any(kind not in (h5py.h5l.TYPE_HARD, h5py.h5l.TYPE_SOFT) for _, kind in links):
                raise _outside("an external link")
            for name, _ in links:
                item = h5py.h5o.open(file.id, name)
                if isinstance(item, h5py.h5d.DatasetID):
                    storage = item.get_create_plist()
                    if storage.get_external_count():
                        raise _outside("external storage")
                    if storage.get_layout() == h5py.h5d.VIRTUAL:
                        raise _outside("a virtual dataset")
    except OSError as error:
        if "truncated file" in str(error):
            raise InputError("truncated_file", "It is truncated. Download it again.") from None
        raise


def _outside(means: str) -> InputError:
    return InputError(
        "external_reference", f"It refers to other files, by {means}. Save a copy that holds its own data."
    )
