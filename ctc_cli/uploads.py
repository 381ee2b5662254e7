"""`ctc uploads`. Each command imports what it needs when it runs, so that `--help` is quick."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ctc_cli import spans
from ctc_cli.options import DataDir

if TYPE_CHECKING:
    from sqlalchemy import Row

    from ctc_store.store import Store

app = typer.Typer(
    help="List or purge the uploads that nothing uses.", no_args_is_help=True, rich_markup_mode=None
)
_OLDER_THAN = typer.Option(
    parser=spans.seconds, metavar="SPAN", help="Only those neither sent nor used for so long, such as 30d."
)


@app.command("list")
def list_unused(older_than: Annotated[float, _OLDER_THAN] = "0s", data_dir: DataDir = None) -> None:  # type: ignore[assignment]
    """Show each one's id, bytes, when it was last sent or used, and name."""
    from ctc_cli.services import opened

    with opened(data_dir) as store:
        for file in _unused(store, older_than):
            typer.echo(
                f"{file.id}  {file.result['size']:>14,}  {spans.shown(file.idle_since)}  {file.name or ''}"
            )


@app.command()
def purge(
    older_than: Annotated[float, _OLDER_THAN] = "1d",  # type: ignore[assignment]
    data_dir: DataDir = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete them for good. One that is sent or used meanwhile stays."""
    from ctc_cli.services import opened
    from ctc_store.records import uploads

    with opened(data_dir) as store:
        found = _unused(store, older_than)
        if found and not (yes or typer.confirm(f"Delete {_counted(found)} for good?")):
            raise typer.Exit(1)
        gone = [file for file in found if uploads.purge(store.database, store.volume, file)]
    typer.echo(f"Deleted {_counted(gone)}.")


def _unused(store: "Store", seconds: float) -> Sequence["Row[Any]"]:
    from ctc_store.records import uploads

    with store.database.read() as connection:
        return uploads.idle_for(connection, seconds)


def _counted(files: Sequence["Row[Any]"]) -> str:
    size = sum(file.result["size"] for file in files)
    return f"{len(files):,} upload{'s' * (len(files) != 1)} of {size:,} bytes"
