import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect, text

from ctc_api.app import create_app
from ctc_engine.specs.dataset import Limits
from ctc_store.db.tables import metadata
from ctc_store.errors import SetupError
from ctc_store.settings import Settings
from ctc_store.startup import bind_folder, prepare
from ctc_worker import drawing
from ctc_worker.pool import working


def test_the_migrations_build_the_tables_as_they_are_declared(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        # Alembic does not compare primary keys.
        for name, table in metadata.tables.items():
            built = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert built == table.primary_key.columns.keys()


def test_a_data_folder_is_refused_to_another_database(store, tmp_path):
    bind_folder(store.settings)
    prepare(store.settings, migrate=True)
    other = store.settings.model_copy(update={"database_url": f"sqlite:///{tmp_path}/other.sqlite"})
    with pytest.raises(SetupError, match="another database"):
        prepare(other, migrate=True)


def test_no_server_or_worker_starts_without_its_databases_folder(store, tmp_path):
    url = store.database.engine.url.render_as_string()
    unmounted = store.settings.model_copy(update={"database_url": url, "data_dir": tmp_path / "empty"})
    prepare(unmounted, migrate=True)  # Making tables or keys needs no files, and chooses no folder.
    for _ in range(2):
        bind_folder(store.settings)
    with pytest.raises(SetupError, match="mounted"):
        create_app(unmounted, drawing)
    with pytest.raises(SetupError, match="mounted"), working(unmounted):
        pass


@pytest.mark.parametrize("migrate", [False, True])
def test_the_tables_of_a_newer_version_are_refused(store, migrate):
    with store.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer version"):
        prepare(store.settings, migrate=migrate)


def test_the_readers_limits_are_settings(monkeypatch):
    monkeypatch.setenv("CTC_MAX_DECODED_BYTES", "1234")
    assert Settings().limits == Limits(max_decoded_bytes=1234)
