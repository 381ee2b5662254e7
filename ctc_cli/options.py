"""The options that several commands share, and their translation into specs."""

import json
from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer


def folder(text: str) -> Path:
    """A script's unset variable would otherwise mean the current folder."""
    if not text:
        raise typer.BadParameter("it is empty; give a folder")
    return Path(text)


Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="NetCDF, GRIB, Zarr or zips: paths, or https://, s3:// or gs:// addresses.",
        show_default=False,
    ),
]
DataDir = Annotated[
    Path | None,
    typer.Option(
        parser=folder,
        metavar="DIR",
        help="Where the server's data is kept.  [default: CTC_DATA_DIR, or ctc-data]",
    ),
]
Out = Annotated[
    Path, typer.Option(parser=folder, metavar="DIR", help="The folder to write to.", show_default=False)
]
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
        help="Any field of this request's HTTP spec, with dots for nested ones. Values are JSON or words.",
    ),
]
Reading = dict[str, Any]
Command = Callable[..., None]


def reads(*, without: str | None = None) -> Callable[[Command], Command]:
    """Give a command the options of `_reading`, in place of its parameter `reading`."""
    shared = {name: one for name, one in signature(_reading).parameters.items() if name != without}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            command(reading=_reading(**{name: given.pop(name) for name in shared}), **given)

        own = [one for name, one in signature(command).parameters.items() if name != "reading"]
        vars(run)["__signature__"] = Signature([*own, *shared.values()])
        return run

    return decorate


def _reading(
    variable: Annotated[str | None, typer.Option(help="Which to read, if the files hold several.")] = None,
    quantity: Annotated[
        str | None,
        typer.Option(help="sea_level_pressure, geopotential_height, temperature, precipitation or other."),
    ] = None,
    level: Annotated[float | None, typer.Option(help="A pressure level in hPa.")] = None,
    units: Annotated[str | None, typer.Option(help="The true units, if the files' are wrong.")] = None,
    region: Annotated[str | None, typer.Option(metavar="S,N,W,E", help="The box to read.")] = None,
    start: Annotated[str | None, typer.Option(metavar="DATE", help="The first day to read.")] = None,
    end: Annotated[str | None, typer.Option(metavar="DATE", help="The last day to read.")] = None,
    read: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="Any field of a dataset's spec, such as member=0."),
    ] = None,
) -> Reading:
    given: dict[str, Any] = {"variable": variable, "quantity": quantity, "level": level, "units": units}
    given |= {"period.start": start, "period.end": end, "region": box(region, "--region") if region else None}
    return checked(spec(given, read))


def box(text: str, option: str) -> dict[str, str]:
    sides, edges = ["south", "north", "west", "east"], text.split(",")
    if len(edges) != 4:
        raise typer.BadParameter(f"give four numbers: {','.join(sides)}", param_hint=option)
    return dict(zip(sides, edges, strict=True))


def period(text: str, option: str) -> dict[str, str]:
    """Either end may be left out, as in `2071-01-01,`."""
    if text.count(",") != 1:
        raise typer.BadParameter("give two dates: start,end", param_hint=option)
    return {end: date for end, date in zip(("start", "end"), text.split(","), strict=True) if date}


def periods(texts: list[str] | None) -> list[dict[str, str]] | None:
    if texts and len(texts) != 2:
        raise typer.BadParameter("give it twice, as in 1961-01-01,1990-12-31", param_hint="--period")
    return [period(text, "--period") for text in texts or ()] or None


def checked(reading: Reading) -> Reading:
    """So that a mistake is told before any file is read."""
    from ctc_engine.specs.dataset import DatasetSpec

    DatasetSpec.model_validate(reading)
    return reading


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
