from contextlib import closing

import pytest

from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from tests.ledger import Ledger


@pytest.fixture(
    scope="package",
    params=[
        pytest.param("sqlite", marks=pytest.mark.xdist_group("embedded")),
        pytest.param("postgres", marks=pytest.mark.xdist_group("deployed")),
    ],
)
def ledger(request, tmp_path_factory):
    url = request.getfixturevalue("new_postgres_database")() if request.param == "postgres" else None
    settings = Settings(data_dir=tmp_path_factory.mktemp("ledger") / "data", database_url=url)
    prepare(settings, migrate=True)
    with closing(Store(settings)) as store, Ledger(store).serving() as served:
        yield served
