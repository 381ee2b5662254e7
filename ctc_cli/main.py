"""The commands and their options. Each imports what it needs when it runs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Atmospheric circulation type classification.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
DataDir = Annotated[
    Path | None, typer.Option(help="Where data is kept.  [default: CTC_DATA_DIR, or ctc-data]")
]


@app.command()
def serve(
    host: Annotated[str, typer.Option(envvar="CTC_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="CTC_PORT", min=0, max=65535, help="0 takes a free one.")
    ] = 8000,
    data_dir: DataDir = None,
    demo: Annotated[bool, typer.Option("--demo", help="Classify a small synthetic record.")] = False,
    worker: Annotated[bool, typer.Option(help="Run jobs here too.")] = True,
    migrate: Annotated[bool, typer.Option(help="Bring the database up to date first.")] = True,
) -> None:
    """Serve the HTTP API, and run its jobs."""
    from ctc_cli import services

    services.serve(services.start(data_dir, migrate=migrate), host, port, worker=worker, demo=demo)


@app.command()
def worker(data_dir: DataDir = None) -> None:
    """Run jobs for a server that shares this database, broker and data folder."""
    from ctc_cli import services

    services.work(services.start(data_dir, migrate=False))


@app.command()
def migrate(data_dir: DataDir = None) -> None:
    """Create the database's tables, or bring them up to date."""
    from ctc_cli import services

    services.start(data_dir, migrate=True)
    print("The database is up to date.")


def main() -> None:
    from ctc_store.errors import SetupError

    try:
        app()
    except (SetupError, OSError) as error:
        sys.exit(f"ctc: {error}")
