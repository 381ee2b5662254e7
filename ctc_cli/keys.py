"""`ctc keys`. Each command imports what it needs when it runs, so that `--help` is quick."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ctc_cli import spans
from ctc_cli.options import DataDir

if TYPE_CHECKING:
    from sqlalchemy import Connection, Row

app = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what will use it.")],
    scope: Annotated[
        Literal["read", "write", "publish"],
        typer.Option(help="`write` may read too. `publish` may only push to each --alias."),
    ] = "read",
    alias: Annotated[list[str] | None, typer.Option(help="With `--scope publish`. Repeat for more.")] = None,
    expires: Annotated[
        float | None,
        typer.Option(
            parser=spans.seconds_until,
            metavar="WHEN",
            help="After a time such as 90d, or as a day such as 2030-01-31 begins in UTC. By default, never.",
        ),
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Print a new key. Once there is one, every request needs a key."""
    from ctc_store.payloads.forms import WORD_PATTERN
    from ctc_store.records import keys

    if not (name.isprintable() and 0 < len(name) <= 80):
        raise typer.BadParameter("give 1 to 80 printable characters.", param_hint="NAME")
    aliases = sorted(set(alias or ()))
    if (scope == "publish") != bool(aliases):
        raise typer.BadParameter("it and `--scope publish` go together.", param_hint="--alias")
    for one in aliases:
        if not re.fullmatch(WORD_PATTERN, one) or one.startswith("classification_"):
            raise typer.BadParameter(f"{one!r} cannot be an alias's name.", param_hint="--alias")
    with _opened(data_dir) as connection:
        id, secret = keys.create(connection, name, scope, aliases, expires)
        (key,) = (key for key in keys.every(connection) if key.id == id)
    time.sleep(keys.TRUSTED_SECONDS)  # Until every server has seen the change.
    typer.echo(
        f"Made {id}, which may {scope}{_limits(key)}. Keep the key, as it cannot be shown again.", err=True
    )
    typer.echo(secret)


@app.command("list")
def list_keys(data_dir: DataDir = None) -> None:
    """Show each key's id, scope, day of making, state and name, and then any aliases and expiry."""
    from ctc_store.records import keys

    with _opened(data_dir) as connection:
        for key in keys.every(connection):
            made = datetime.fromtimestamp(key.created_at, UTC).date()
            typer.echo(f"{key.id}  {key.scope:7}  {made}  {keys.state(key):7}  {key.name}{_limits(key)}")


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


def _limits(key: "Row[Any]") -> str:
    limits = [f"to {', '.join(key.aliases)}"] if key.aliases else []
    limits += [f"until {spans.shown(key.expires_at)}"] if key.expires_at else []
    return f" ({'; '.join(limits)})" if limits else ""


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
