"""What is made or checked before a server or a worker starts."""

from contextlib import closing
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select, update
from sqlalchemy.exc import ArgumentError, DatabaseError

from ctc_store.db.tables import identity
from ctc_store.errors import SetupError
from ctc_store.files.volume import MARKER
from ctc_store.settings import DATABASE_FILE, Settings
from ctc_store.store import Store

_MIGRATION_LOCK = 0x637463
_WHOLE_COPY = f"If {DATABASE_FILE} is a copy, its own `-wal` file belongs beside it, and no other's"


def prepare(settings: Settings, *, migrate: bool) -> None:
    folder = settings.data_dir
    if not settings.database_url and (folder / MARKER).exists() and not (folder / DATABASE_FILE).exists():
        raise SetupError(
            f"{folder} has no {DATABASE_FILE}. Put it back, or set CTC_DATABASE_URL to this folder's "
            "database. If that is lost, start on a new folder, and import each `model.nc` of this one."
        )
    try:
        with closing(Store(settings)) as store:
            store.volume.create()
            with store.database.write() as connection:
                _check_schema(connection, migrate)
                store.volume.check_mark(connection.execute(select(identity.c.id)).scalar_one())
            if not settings.broker_url:
                store.broker.declare_queues()
    except (ArgumentError, DatabaseError) as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        remedy = "Check CTC_DATABASE_URL" if settings.database_url else _WHOLE_COPY
        raise SetupError(f"The database cannot be opened ({cause}). {remedy}.") from error


def bind_folder(settings: Settings) -> None:
    """Call it before using files. The first folder becomes the database's own, and any other is refused."""
    with closing(Store(settings)) as store:
        with store.database.write() as connection:
            id, has_folder = connection.execute(select(identity).with_for_update()).one()
            if not store.volume.check_mark(id):
                if has_folder:
                    raise SetupError(
                        f"{settings.data_dir} does not hold this database's files. "
                        "Set CTC_DATA_DIR to the folder that does, and check that it is mounted."
                    )
                store.volume.mark(id)
            connection.execute(update(identity).values(has_folder=True))
        store.orphans.restore()


def _check_schema(connection: Connection, migrate: bool) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("ctc_migrations")).replace("%", "%%"))
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    history = ScriptDirectory.from_config(config)
    current = MigrationContext.configure(connection).get_current_revision()
    if current == history.get_current_head():
        return
    if current and current not in {script.revision for script in history.walk_revisions()}:
        raise SetupError("The database's tables are those of a newer version. Upgrade ctc.")
    if not migrate:
        raise SetupError("The database's tables are not those of this version. Run `ctc migrate`.")
    command.upgrade(config, "head")
