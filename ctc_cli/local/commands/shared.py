"""The arguments that several of them take."""

from pathlib import Path
from typing import Annotated

import typer

from ctc_cli import options

Model = Annotated[
    str, typer.Argument(metavar="MODEL", help="A model.nc, saved here or by a server.", show_default=False)
]
Others = Annotated[
    list[str] | None,
    typer.Option(
        "--other",
        metavar="'FILE FIELD=VALUE...'",
        help="A further variable, with its own fields of a dataset's spec, such as 'z.nc level=500'.",
    ),
]
Surfaces = Annotated[
    list[str] | None,
    typer.Option(
        "--surface",
        metavar="'FILE FIELD=VALUE...'",
        help="Weather that the types should separate, with its own fields of a dataset's spec, `by` and "
        "`name`, such as 'rain.txt quantity=precipitation units=mm' or 't2m.nc region=38,42,-6,0'.",
    ),
]
Earlier = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE", help="The analyses before these days, for a sequence, a filter or life cycles."
    ),
]
PastRuns = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="Past runs of the forecast model, whose mean error is removed."),
]
Analyses = Annotated[
    list[str] | None,
    typer.Option(
        metavar="'FILE FIELD=VALUE...'",
        help="The days that occurred, to calibrate and verify by. The training days always count.",
    ),
]
Against = Annotated[
    list[str] | None, typer.Option(metavar="MODEL", help="Another model of these files, to compare.")
]
SomeFiles = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FILE...]", help="Other days or maps, in place of the training days.", show_default=False
    ),
]
OutOrPrint = Annotated[
    Path | None,
    typer.Option(parser=options.folder, metavar="DIR", help="Write the results there, and print no table."),
]
