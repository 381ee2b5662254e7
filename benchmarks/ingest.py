"""Reading yearly files into a stored field, beside a bare netCDF4 copy."""

from pathlib import Path
from tempfile import TemporaryDirectory

import netCDF4
import numpy as np

from benchmarks.measure import quickest, table
from benchmarks.record import Record
from ctc_engine.readers import read


def run(record: Record) -> None:
    def bare() -> None:
        with TemporaryDirectory(dir=record.folder) as folder, (Path(folder) / "values").open("wb") as out:
            for source in record.sources:
                with netCDF4.Dataset(source.path) as file:
                    file.set_auto_mask(False)
                    np.asarray(file["msl"][:]).tofile(out)

    def ours() -> None:
        with TemporaryDirectory(dir=record.folder) as folder:
            read(record.sources, folder=Path(folder)).save(Path(folder))

    theirs, took = quickest(bare)[1], quickest(ours)[1]
    row = theirs, took, f"{took / theirs:.2f}"
    table(
        f"Ingest of {record}. Seconds, best of three.", ["netCDF4, unmasked", "ctc", "Times as long"], [row]
    )
