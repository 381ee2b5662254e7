import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect

from ctc_engine.specs.dataset import Limits
from ctc_store.errors import SetupError
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.tables import metadata


def test_the_migrations_build_the_tables_as_they_are_declared(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        # Alembic does not compare primary keys.
        for name, table in metadata.tables.items():
            built = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert built == table.primary_key.columns.keys()


def test_a_data_folder_is_refused_to_another_database(store, tmp_path):
    prepare(store.settings, migrate=True)
    other = store.settings.model_copy(update={"database_url": f"sqlite:///{tmp_path}/other.sqlite"})
    with pytest.raises(SetupError, match="another database"):
        prepare(other, migrate=True)


def test_the_readers_limits_are_settings(monkeypatch):
    monkeypatch.setenv("CTC_MAX_DECODED_BYTES", "1234")
    assert Settings().limits == Limits(max_decoded_bytes=1234)
