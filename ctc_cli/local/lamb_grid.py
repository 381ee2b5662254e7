"""`ctc lamb-grid`."""

from pathlib import Path
from typing import Any

import xarray as xr

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import inputs
from ctc_cli.local.inputs import Input
from ctc_cli.output import out_folder
from ctc_engine import progress
from ctc_engine.data.lamb_file import SUMMARY
from ctc_engine.interface.lamb_grid import write
from ctc_engine.specs.lamb_grid import LambGridSpec, LambGridSummary
from ctc_engine.text.figures import LAMB_FIGURES
from ctc_engine.text.lamb_grid import sentences

_ARRAYS = "lamb_grid.nc"


def lamb_grid(data: Input, given: dict[str, Any], out: Path, format: str | None) -> None:
    """The box and the dates of `data` are those to type. More is read round the box."""
    reading = dict(data.reading)
    spec = LambGridSpec.model_validate(
        {name: reading.pop(name) for name in ("region", "period") if name in reading} | given
    )
    figures = {f"{name}.{format}": name for name in LAMB_FIGURES if format}
    with (
        out_folder.claimed(out, [_ARRAYS, *figures], inputs.paths([data]), "Lamb grid") as swap,
        printing.progress_bar(),
        out_folder.writing(swap) as folder,
    ):
        with progress.stage("", 0, 0.9):
            notes = write(data.files, reading, spec, folder / _ARRAYS)
        with progress.stage("drawing", 0.9, 1), xr.open_dataset(folder / _ARRAYS) as found:
            summary = LambGridSummary.model_validate_json(found.attrs[SUMMARY])
            for file, name in figures.items():
                ctc.plot_lamb_grid(found, name).savefig(folder / file)
    printing.notes([*notes, *summary.notes])
    print(*sentences(summary), f"Wrote {', '.join([_ARRAYS, *figures])} to {out}", sep="\n")
