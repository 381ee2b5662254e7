"""Reading, fitting, scoring and drawing."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ctc_cli import options
from ctc_cli.local.commands.shared import (
    Against,
    Model,
    Others,
    PastRuns,
    SomeFiles,
    Surfaces,
)

app = typer.Typer()


@app.command()
@options.reads()
def inspect(
    files: options.Files,
    reading: options.Reading,
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Say what files hold, and what reading them converts, drops or lacks."""
    from ctc_cli import printing
    from ctc_engine import read

    with printing.progress_bar():
        report = read(files, **reading).report()
    if json:
        print(report.model_dump_json(indent=2))
    else:
        printing.dataset(report)


@app.command()
@options.reads()
def classify(
    files: options.Files,
    reading: options.Reading,
    out: options.Out,
    method: Annotated[str, typer.Option(help="kmeans, ward, pct, som, jenkinson or any other.")] = "kmeans",
    preset: Annotated[
        str | None, typer.Option(help="winter_regimes, year_round_regimes or cap. It sets what you do not.")
    ] = None,
    k: Annotated[int | None, typer.Option("-k", help="The number of types.")] = None,
    rows: Annotated[int | None, typer.Option(help="Of a SOM's lattice.")] = None,
    cols: Annotated[int | None, typer.Option(help="Of a SOM's lattice.")] = None,
    catalogue: Annotated[
        str | None, typer.Option(metavar="FILE", help="The file for --method imported.")
    ] = None,
    patterns: Annotated[
        str | None, typer.Option(metavar="FILE", help="The maps for --method patterns.")
    ] = None,
    others: Others = None,
    months: options.Months = None,
    dates: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table of the days to classify.")
    ] = None,
    match: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A model.nc whose numbers and names the types take.")
    ] = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    report: options.Report = True,
) -> None:
    """Sort the files' days into types, with no server."""
    from ctc_cli.local import classifying, inputs

    # The default method is every preset's too, so a preset keeps its own parameters.
    given = {"method.name": method, "method.k": k, "method.rows": rows, "method.cols": cols}
    given |= {"preset": preset, "seed": seed}
    spec = options.spec(given | {"selection.months": months and months.split(",")}, settings)
    own = {"catalogue": catalogue, "patterns": patterns}
    classifying.classify(inputs.variables(files, reading, others), spec, out, own, report, dates, match)


@app.command()
@options.reads()
def merge(
    model: Model,
    reading: options.Reading,
    groups: Annotated[
        list[str],
        typer.Option(
            "--group",
            metavar="NAME=TYPE,TYPE...",
            help="A group, with its types by number or by name. Give one for each, in order.",
            show_default=False,
        ),
    ],
    out: options.Out,
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE...]",
            help="The training files, for the training days' distances and the report's metrics.",
            show_default=False,
        ),
    ] = None,
    others: Others = None,
    report: options.Report = True,
) -> None:
    """Merge a saved model's types into named groups, with no server. Types that are left out stay."""
    from ctc_cli.local import inputs, merging

    merging.merge(model, groups, inputs.variables(files, reading, others) if files else [], out, report)


@app.command()
@options.reads()
def study(
    files: options.Files,
    reading: options.Reading,
    out: options.Out,
    preset: Annotated[str | None, typer.Option(help="method_comparison or kmeans_vs_som.")] = None,
    others: Others = None,
    surfaces: Surfaces = None,
    months: options.Months = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    report: options.Report = True,
) -> None:
    """Fit, evaluate and rank several methods, with no server."""
    from ctc_cli.local import classifying, inputs

    given = {"preset": preset, "seed": seed, "selection.months": months and months.split(",")}
    variables = inputs.variables(files, reading, others)
    classifying.study(variables, options.spec(given, settings), out, inputs.surfaces(surfaces), report)


@app.command()
@options.reads()
def evaluate(
    model: Model,
    files: options.Files,
    reading: options.Reading,
    out: options.Out,
    against: Against = None,
    others: Others = None,
    surfaces: Surfaces = None,
    settings: options.Settings = None,
    report: options.Report = True,
) -> None:
    """Score a saved model on its training files, with no server."""
    from ctc_cli.local import evaluating, inputs

    models, variables = [model, *(against or [])], inputs.variables(files, reading, others)
    evaluating.evaluate(models, variables, options.spec({}, settings), out, inputs.surfaces(surfaces), report)


@app.command()
@options.reads()
def plot(
    name: Annotated[
        str, typer.Argument(help="composites, calendar, eofs, indices, plume or any other figure.")
    ],
    model: Model,
    reading: options.Reading,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf.", show_default=False)],
    files: SomeFiles = None,
    type: Annotated[int | None, typer.Option(help="Draw this type's composite alone.")] = None,
    projection: Annotated[str, typer.Option(help="auto, equirectangular, conic or polar.")] = "auto",
    levels: Annotated[
        str | None, typer.Option(metavar="X,X,...", help="The edges of a map's colours.")
    ] = None,
    interval: Annotated[float | None, typer.Option(help="Between contour lines. 0 draws none.")] = None,
    columns: Annotated[int | None, typer.Option(help="Panels in a row.")] = None,
    width: Annotated[float | None, typer.Option(help="Inches across the panels.")] = None,
    letters: Annotated[bool, typer.Option(help="Mark the panels (a), (b) and so on.")] = True,
    analyses: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The days that lead up to a run.")
    ] = None,
    model_climatology: PastRuns = None,
    against: Against = None,
    others: Others = None,
    surfaces: Surfaces = None,
    settings: options.Settings = None,
) -> None:
    """Draw a figure of a saved model, with no server.

    The files are other maps for `composites`, new days for `indices`, and a run for `probabilities` and
    `plume`. For an evaluation's figure, such as `boxplots`, they are the training files.
    """
    from ctc_cli.local import inputs, viewing

    maps = {"projection": projection, "levels": levels, "interval": interval}
    viewing.Plot(
        model,
        inputs.Input(files or [], reading),
        options.spec({}, settings),
        name,
        style=maps | {"columns": columns, "width": width, "letters": letters},
        type=type,
        analyses=analyses or [],
        past_runs=model_climatology or [],
        against=against or [],
        others=others or [],
        surfaces=inputs.surfaces(surfaces),
    ).save(out)


@app.command()
@options.reads()
def lamb_grid(
    files: options.Files,
    reading: options.Reading,
    out: options.Out,
    k: Annotated[
        int | None,
        typer.Option("-k", help="27 or 11 types; 26 or 10 without the unclassified.  [default: 27]"),
    ] = None,
    unclassified_below: Annotated[
        float | None,
        typer.Option(help="The flow and vorticity under which a day is unclassified, or 0.  [default: 6]"),
    ] = None,
    months: options.Months = None,
    settings: options.Settings = None,
    format: Annotated[Literal["png", "svg", "pdf"], typer.Option(help="Of the maps.")] = "png",
    maps: Annotated[bool, typer.Option(help="Draw the frequencies of the types and of gales.")] = True,
) -> None:
    """Find the Lamb type of each day at every grid point, with no server.

    --region is the box to type. The data round it is read too.
    """
    from ctc_cli.local import inputs, lamb_grid

    given = {"k": k, "unclassified_below": unclassified_below, "months": months and months.split(",")}
    spec = options.spec(given, settings)
    lamb_grid.lamb_grid(inputs.Input(files, reading), spec, out, format if maps else None)
