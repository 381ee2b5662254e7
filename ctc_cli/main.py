"""`ctc` and its server's commands. Each imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import signal
import sys
from typing import Annotated, Literal

import typer

from ctc_cli import keys, options, set_aside, uploads
from ctc_cli.local.commands import daily, fitting, questions
from ctc_engine.errors import InputError
from ctc_engine.specs.address import is_address

app = typer.Typer(
    help="Atmospheric circulation type classification.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in fitting, daily, questions:
    app.registered_commands += group.app.registered_commands
app.add_typer(keys.app, name="keys")
app.add_typer(set_aside.app, name="set-aside")
app.add_typer(uploads.app, name="uploads")


@app.command()
def push(
    files: options.Files,
    to: Annotated[str, typer.Option(help="A classification's id or alias.", show_default=False)],
    kind: Annotated[
        Literal["final", "provisional", "forecast"],
        typer.Option("--as", help="What the files hold.", show_default=False),
    ],
    url: Annotated[str, typer.Option(envvar="CTC_URL", help="The server.")] = "http://127.0.0.1:8000",
    key: Annotated[str | None, typer.Option(envvar="CTC_API_KEY", help="An API key.")] = None,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds after which to give up waiting.")] = 1800,
    settings: options.Settings = None,
) -> None:
    """Send new days or a forecast to a server, and wait for their types. It is safe to repeat."""
    from ctc_cli import push
    from ctc_client import Client

    with Client(url, key, timeout=timeout) as client:
        push.push(client, files, to, kind, options.spec({}, settings))


@app.command()
def serve(
    host: Annotated[str, typer.Option(envvar="CTC_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="CTC_PORT", min=0, max=65535, help="0 takes any.")] = 8000,
    data_dir: options.DataDir = None,
    demo: Annotated[bool, typer.Option("--demo", help="Classify a small synthetic record.")] = False,
    worker: Annotated[bool, typer.Option(help="Run jobs here too.")] = True,
    migrate: Annotated[bool, typer.Option(help="Bring the database up to date first.")] = True,
) -> None:
    """Serve the HTTP API, and run its jobs."""
    from ctc_cli import services

    settings = services.start(data_dir, migrate=migrate, log_level="WARNING" if demo else "INFO")
    services.serve(settings, host, port, worker=worker, demo=demo)


@app.command()
def worker(data_dir: options.DataDir = None) -> None:
    """Run jobs for a server that shares this database, broker and data folder."""
    from ctc_cli import services

    services.work(services.start(data_dir, migrate=False))


@app.command()
def health(data_dir: options.DataDir = None) -> None:
    """Fail unless all of this host's worker slots are alive."""
    from ctc_cli import services

    services.check_health(services.configure(data_dir))


@app.command()
def migrate(data_dir: options.DataDir = None) -> None:
    """Create the database's tables, or bring them up to date."""
    from ctc_cli import services

    services.start(data_dir, migrate=True)
    print("The database is up to date.")


def main() -> None:
    """Every failure that we foresee is one line, and a status that is not zero."""
    from ctc_store.errors import SetupError

    atexit.register(gc.freeze)  # Or Python searches every object for cycles, several times, on the way out.
    addresses = [word for one in sys.argv[1:] for word in (one, one.partition("=")[2]) if is_address(word)]
    if addresses:  # So that downloads are removed after cron's `timeout` too.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
    except typer.TyperException as error:
        message = error.format_message()
        for address in addresses:  # The parser quotes what it cannot place, credentials and all.
            message = message.replace(address, "an address")
        print(f"ctc: {message}", file=sys.stderr)
        sys.exit(2)
    except typer.Abort:
        sys.exit("ctc: Stopped, with nothing changed.")
    except (InputError, SetupError, OSError) as error:
        sys.exit(f"ctc: {' '.join(str(error).split())}")
    except ValueError as error:
        from pydantic import ValidationError

        from ctc_engine.specs.base import describe

        if not isinstance(error, ValidationError):
            raise
        sys.exit(f"ctc: {' '.join(describe(fault['loc'], fault) for fault in error.errors())}")
