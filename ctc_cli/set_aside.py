"""`ctc set-aside`. Each command imports what it needs when it runs, so that `--help` is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ctc_cli.options import DataDir

if TYPE_CHECKING:
    from ctc_store.files.orphans import Orphans

app = typer.Typer(
    help="List, restore or purge the files that the database did not know.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command("list")
def list_files(data_dir: DataDir = None) -> None:
    """Show the bytes and the path of each upload and result that is set aside."""
    from ctc_store.files.imports import size

    with _opened(data_dir) as orphans:
        for path in orphans.aside():
            typer.echo(f"{size(path):>14,}  {path}")


@app.command()
def restore(data_dir: DataDir = None) -> None:
    """Put back those that the database knows. Put the newer database in place first."""
    with _opened(data_dir) as orphans:
        typer.echo(f"Restored {len(orphans.restore())}.")
        if left := orphans.aside():
            typer.echo(f"{len(left)} stay set aside, as this database does not know them.")


@app.command()
def purge(
    data_dir: DataDir = None, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Delete for good those that the database does not know."""
    from ctc_store.files.volume import remove

    with _opened(data_dir) as orphans:
        orphans.restore()
        unknown = orphans.aside()
        if unknown and not (yes or typer.confirm(f"Delete {len(unknown)} uploads and results for good?")):
            raise typer.Exit(1)
        for path in unknown:
            remove(path)
    typer.echo(f"Deleted {len(unknown)}.")


@contextmanager
def _opened(data_dir: Path | None) -> Iterator["Orphans"]:
    from ctc_cli.services import opened

    with opened(data_dir) as store:
        yield store.orphans
