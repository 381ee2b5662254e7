"""`ctc keys`. Each command imports what it needs when it runs, so that `--help` is quick."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ctc_cli.options import DataDir

if TYPE_CHECKING:
    from sqlalchemy import Connection

app = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what will use it.")],
    scope: Annotated[Literal["read", "write"], typer.Option(help="`write` may read too.")] = "read",
    data_dir: DataDir = None,
) -> None:
    """Print a new key. Once there is one, every request needs a key."""
    from ctc_store.records import keys

    if not (name.isprintable() and 0 < len(name) <= 80):
        raise typer.BadParameter("give 1 to 80 printable characters.", param_hint="NAME")
    with _opened(data_dir) as connection:
        id, secret = keys.create(connection, name, scope)
    time.sleep(keys.TRUSTED_SECONDS)  # Until every server has seen the change.
    typer.echo(f"Made {id}, which may {scope}. Keep the key, as it cannot be shown again.", err=True)
    typer.echo(secret)


@app.command("list")
def list_keys(data_dir: DataDir = None) -> None:
    """Show each key's id, scope, day of making, state and name."""
    from ctc_store.records import keys

    with _opened(data_dir) as connection:
        for key in keys.every(connection):
            made = datetime.fromtimestamp(key.created_at, UTC).date()
            state = "revoked" if key.revoked_at else "active"
            typer.echo(f"{key.id}  {key.scope:5}  {made}  {state:7}  {key.name}")


@app.command()
def revoke(
    id: Annotated[str, typer.Argument(help="From `ctc keys list`.")], data_dir: DataDir = None
) -> None:
    """Stop a key. Revoking the last one leaves the service locked."""
    from ctc_store import errors
    from ctc_store.records import keys

    with _opened(data_dir) as connection:
        try:
            keys.revoke(connection, id)
        except errors.NotFound as error:
            raise typer.BadParameter(error.detail, param_hint="ID") from error
    time.sleep(keys.TRUSTED_SECONDS)  # Until every server has seen the change.
    typer.echo(f"Revoked {id}.")


@contextmanager
def _opened(data_dir: Path | None) -> Iterator["Connection"]:
    from ctc_cli.services import configure
    from ctc_store.startup import prepare
    from ctc_store.store import Store

    settings = configure(data_dir)
    # The first key may come before the first start. A shared database is migrated only on request.
    prepare(settings, migrate=not settings.database_url)
    with closing(Store(settings)) as store, store.database.write() as connection:
        yield connection
