"""Impacts, trends and climate models."""

from pathlib import Path
from typing import Annotated

import typer

from ctc_cli import options
from ctc_cli.local.commands.shared import Model

app = typer.Typer()


@app.command()
@options.reads()
def impact(
    model: Model,
    files: options.Files,
    reading: options.Reading,
    out: options.Out,
    by: Annotated[
        str | None, typer.Option(help="mean (over the region; a grid's default) or point (a table's).")
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(
            metavar="FIELD=VALUE",
            help="above=30, below=0, above_percentile=90 (the default) or below_percentile=10.",
        ),
    ] = None,
    lag: Annotated[int | None, typer.Option(help="Take the weather so many days after the type.")] = None,
    months: Annotated[str | None, typer.Option(metavar="M,M,...", help="The months to study.")] = None,
    periods: Annotated[
        list[str] | None,
        typer.Option("--period", metavar="START,END", help="Give two, to split the change between them."),
    ] = None,
    settings: options.Settings = None,
    report: options.Report = True,
) -> None:
    """Find what weather a saved model's types bring, with no server."""
    from ctc_cli.local import impacts, inputs

    given = {
        "by": by,
        "lag": lag,
        "months": months and months.split(","),
        "periods": options.periods(periods),
    }
    spec = options.spec(given, [*([f"event.{event}"] if event else []), *(settings or [])])
    impacts.impact(model, inputs.Input(files, reading), spec, out, report)


@app.command()
@options.reads(without="region")
def trends(
    model: Model,
    reading: options.Reading,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Further days, to extend the training days."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(parser=options.folder, metavar="DIR", help="Write the tables and the report there."),
    ] = None,
    report: options.Report = True,
) -> None:
    """Test a saved model's types for trends and preferred transitions, with no server."""
    from ctc_cli.local import climate, inputs

    climate.trends(model, inputs.Input(files or [], reading), out, report)


@app.command()
@options.reads(without="region")
def project(
    model: Model,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="'FILE FIELD=VALUE...'...",
            help="A climate model's files, with a `label` and any fields of a dataset's spec, such as "
            "'hist_*.nc label=CNRM'. Give its historical run and its scenario the same label.",
            show_default=False,
        ),
    ],
    reading: options.Reading,
    out: options.Out,
    own_reference: Annotated[
        str | None,
        typer.Option(metavar="START,END", help="Remove each climate model's own mean of these dates."),
    ] = None,
    periods: Annotated[
        list[str] | None,
        typer.Option("--period", metavar="START,END", help="Give it twice, for the change between the two."),
    ] = None,
    settings: options.Settings = None,
    report: options.Report = True,
) -> None:
    """Hold climate models against a saved model's training days, with no server."""
    from ctc_cli.local import climate, inputs

    given = {
        "own_reference": options.period(own_reference, "--own-reference") if own_reference else None,
        "periods": options.periods(periods),
    }
    climate.project(model, inputs.models(files, reading), options.spec(given, settings), out, report)
