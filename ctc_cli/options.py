"""The options that several commands share, and their translation into specs."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="NetCDF, GRIB, Zarr or zips.", show_default=False)
]
Out = Annotated[Path, typer.Option(help="The folder to write to.", show_default=False)]
Variable = Annotated[str | None, typer.Option(help="The variable's name, if the files leave a doubt.")]
Level = Annotated[float | None, typer.Option(help="A pressure level in hPa.")]
Units = Annotated[
    str | None, typer.Option(help="The units of the stored values, in place of the files' own.")
]
Region = Annotated[
    str | None, typer.Option(metavar="S,N,W,E", help="A box in degrees, such as 30,60,-10,37.5.")
]
Start = Annotated[str | None, typer.Option(metavar="DATE", help="The first day to read.")]
End = Annotated[str | None, typer.Option(metavar="DATE", help="The last day to read.")]
Months = Annotated[
    str | None, typer.Option(metavar="M,M,...", help="The months to classify, such as 12,1,2.")
]
Seed = Annotated[int | None, typer.Option(help="For methods that draw random starts.  [default: 0]")]
Report = Annotated[bool, typer.Option(help="Write report.html.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="FIELD=VALUE",
        help="Any field of the HTTP spec, such as preprocessing.anomaly=seasonal. Values are JSON or words.",
    ),
]
ReadSettings = Annotated[
    list[str] | None,
    typer.Option("--read", metavar="FIELD=VALUE", help="Any field of a dataset's spec, such as member=0."),
]


def reading(
    variable: str | None,
    level: float | None,
    units: str | None,
    region: str | None,
    start: str | None,
    end: str | None,
    settings: list[str] | None,
) -> dict[str, Any]:
    edges = region.split(",") if region else [None] * 4
    if len(edges) != 4:
        raise typer.BadParameter("give four numbers: south,north,west,east", param_hint="--region")
    given = {"variable": variable, "level": level, "units": units, "period.start": start, "period.end": end}
    given |= {
        f"region.{side}": edge for side, edge in zip(["south", "north", "west", "east"], edges, strict=True)
    }
    return spec(given, settings)


def spec(given: dict[str, Any], settings: list[str] | None) -> dict[str, Any]:
    """Nest the dotted fields that have a value, and then those of `FIELD=VALUE` settings."""
    nested: dict[str, Any] = {}
    for path, value in [*given.items(), *map(_setting, settings or [])]:
        if value is None and path in given:
            continue
        *outer, name = path.split(".")
        inner = nested
        for part in outer:
            if not isinstance(inner := inner.setdefault(part, {}), dict):
                raise typer.BadParameter(f"{path} lies inside {part}, which already has a value")
        inner[name] = value
    return nested


def _setting(text: str) -> tuple[str, Any]:
    path, equals, value = text.partition("=")
    if not equals:
        raise typer.BadParameter(f"write {text} as FIELD=VALUE")
    try:
        return path, json.loads(value)
    except ValueError:
        return path, value
