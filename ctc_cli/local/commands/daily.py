"""New days and forecasts."""

from pathlib import Path
from typing import Annotated

import typer

from ctc_cli import options
from ctc_cli.local.commands.shared import (
    Analyses,
    Earlier,
    Model,
    Others,
    OutOrPrint,
    PastRuns,
    SomeFiles,
)

app = typer.Typer()


@app.command()
@options.reads(without="region")
def assign(
    model: Model,
    files: options.Files,
    reading: options.Reading,
    out: OutOrPrint = None,
    earlier: Earlier = None,
    others: Others = None,
    settings: options.Settings = None,
) -> None:
    """Type new days by a saved model, with no server."""
    from ctc_cli.local import inputs, predicting

    data = inputs.Input(files, reading)
    predicting.assign(model, data, inputs.further(others), earlier or [], options.spec({}, settings), out)


@app.command()
@options.reads(without="region")
def forecast(
    model: Model,
    files: options.Files,
    reading: options.Reading,
    out: OutOrPrint = None,
    model_climatology: PastRuns = None,
    earlier: Earlier = None,
    others: Others = None,
    settings: options.Settings = None,
) -> None:
    """Give a forecast's type probabilities, with no server."""
    from ctc_cli.local import inputs, predicting

    data, past = inputs.Input(files, reading), model_climatology or []
    predicting.forecast(
        model, data, inputs.further(others), past, earlier or [], options.spec({}, settings), out
    )


@app.command()
@options.reads(without="region")
def outlook(
    model: Model,
    files: options.Files,
    reading: options.Reading,
    out: OutOrPrint = None,
    analyses: Analyses = None,
    impact: Annotated[
        Path | None, typer.Option(metavar="DIR", help="What `ctc impact` wrote, for the expected weather.")
    ] = None,
    model_climatology: PastRuns = None,
    settings: options.Settings = None,
) -> None:
    """Sum up the newest of these runs by week, with no server."""
    from ctc_cli.local import desk, inputs

    runs, days = inputs.Input(files, reading), inputs.further(analyses, "--analyses")
    desk.Desk(model, runs, days, model_climatology or [], out).outlook(options.spec({}, settings), impact)


@app.command()
@options.reads(without="region")
def verify(
    model: Model,
    files: options.Files,
    reading: options.Reading,
    out: OutOrPrint = None,
    analyses: Analyses = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Another system's runs, to compare.")
    ] = None,
    model_climatology: PastRuns = None,
    settings: options.Settings = None,
) -> None:
    """Calibrate and score one system's runs, with no server."""
    from ctc_cli.local import desk, inputs

    runs, days = inputs.Input(files, reading), inputs.further(analyses, "--analyses")
    desk.Desk(model, runs, days, model_climatology or [], out).verify(
        options.spec({}, settings), against or []
    )


@app.command()
@options.reads(without="region")
def life_cycles(
    model: Model,
    reading: options.Reading,
    files: SomeFiles = None,
    out: OutOrPrint = None,
    settings: options.Settings = None,
) -> None:
    """List the regimes' life cycles as CSV, with no server."""
    from ctc_cli.local import inputs, viewing

    viewing.life_cycles(
        viewing.Viewed(model, inputs.Input(files or [], reading), options.spec({}, settings)), out
    )
