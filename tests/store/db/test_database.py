import pytest
from sqlalchemy import func, select

from ctc_store.db.database import is_outage
from ctc_store.records.days import catalogues
from tests.store.drafts import submit, write


@pytest.mark.parametrize("store", ["postgres"], indirect=True)
def test_a_connection_lost_among_the_days_is_an_outage(store):
    id = submit(store)

    def rows(backend):
        write(store, lambda other: other.execute(select(func.pg_terminate_backend(backend, 10_000))))
        yield "2001-01-01", 1, "final", 1.0, None, False, "", None, None

    with pytest.raises(Exception, match="connection") as caught, store.database.write() as connection:
        catalogues.add_days(connection, id, rows(connection.scalar(select(func.pg_backend_pid()))))
    assert is_outage(caught.value)
