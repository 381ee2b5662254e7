"""Postgres stops, and its machine goes on taking packets."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from tests.servers import eventually
from tests.service import WARD, refusal


@pytest.mark.only("deployed")
def test_a_frozen_postgres_gives_503_and_service_resumes_when_it_wakes(cluster, year):
    id = cluster.compute("classifications", dataset=year, method=WARD)["id"]
    paths = [f"{cluster.url}/readyz", "jobs", f"classifications/{id}/catalogue/latest"] * 20
    with cluster.postgres.frozen(), ThreadPoolExecutor(len(paths)) as clients:
        # Without an answer of our own, these would last as long as the freeze.
        for response in clients.map(lambda path: cluster.http.get(path, timeout=30), paths):
            refusal(response, 503, "database_unavailable")
    eventually(lambda: cluster.http.get(paths[0]).status_code == 200)
    cluster.compute("classifications", dataset=year, method=WARD)


@pytest.mark.parametrize("store", ["postgres"], indirect=True)
def test_a_slow_query_is_no_freeze(store):
    with store.database.read() as connection:
        assert connection.execute(text("SELECT 7 FROM pg_sleep(2.5)")).scalar_one() == 7
