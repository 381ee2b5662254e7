"""Their options. Each command imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

import typer

from ctc_cli import options

app = typer.Typer()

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
        "periods": impacts.periods(periods),
    }
    spec = options.spec(given, [*([f"event.{event}"] if event else []), *(settings or [])])
    impacts.impact(model, inputs.Input(files, reading), spec, out, report)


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
        "periods": [options.period(text, "--period") for text in periods or []] or None,
    }
    climate.project(model, inputs.models(files, reading), options.spec(given, settings), out, report)
