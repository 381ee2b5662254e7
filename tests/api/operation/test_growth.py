"""The work of a read, as the database counts it, must not grow with the runs that are stored."""

import itertools
import time
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event, text

from ctc_store.records import editions
from tests.ledger import dates, run

MANY = 300
READS = (
    "catalogue?start={last}",
    "catalogue/{ahead}",
    "catalogue?start=2002-01-10&end=2002-01-20",
    "updates?since={cursor}",
    "updates?since={first}&limit=5",
    "runs/ens/2002-01-10T00:00",
    "runs?limit=2",
    "runs?valid=2002-01-10",
    "runs?valid={last}",
    "forecasts/latest",
    "systems",
)


@pytest.fixture(autouse=True)
def arrivals_apart(monkeypatch):
    """Updates of one millisecond share their queries, so a real clock would make the counts vary."""
    ticks = itertools.count(1000 * int(time.time() - 3600))
    monkeypatch.setattr(editions, "arrival", lambda connection: next(ticks) / 1000)


def filled(ledger, count):
    """With runs of two systems, and days up to the last run's start, but for one."""
    id, days = ledger.fit(), dates("2002-01-01", count)
    first = ledger.get(f"classifications/{id}/updates")["next"]
    ledger.issue(id, "det", run("2002-01-01T00:00", [[1, 2]]))
    ledger.issue(id, "ens", *(run(f"{day}T00:00", [[1, 2, 3]] * 2) for day in days[:-1]))
    ledger.publish(id, {day: 1 for day in days[:-1] if day != "2002-01-15"})
    cursor = ledger.get(f"classifications/{id}/updates", since="now")["next"]
    ledger.issue(id, "ens", run(f"{days[-1]}T00:00", [[1, 2, 3]] * 2))
    ledger.publish(id, {days[-1]: 2})
    known = {"last": days[-1], "ahead": dates(days[-1], 2)[1], "cursor": cursor, "first": first}
    return [f"classifications/{id}/{path.format(**known)}" for path in READS]


@contextmanager
def queries():
    seen = []

    def note(connection, cursor, statement, parameters, *_):
        if any(f"FROM {table}" in statement for table in ("runs", "updates", "days")):
            seen.append((statement, parameters))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        yield seen
    finally:
        event.remove(Engine, "before_cursor_execute", note)


def work(connection, statement, parameters):
    """SQLite's steps, or the rows that Postgres looked at."""
    if connection.dialect.name == "sqlite":
        steps, driver = [], connection.connection.driver_connection
        driver.set_progress_handler(lambda: steps.append(1), 10)
        driver.execute(statement, parameters).fetchall()
        driver.set_progress_handler(None, 0)
        return len(steps)

    def rows(node):
        own = (node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"]
        return own + sum(map(rows, node.get("Plans", ())))

    explained = connection.exec_driver_sql(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", parameters)
    return rows(explained.scalar()[0]["Plan"])


def test_a_read_does_no_more_work_with_ten_times_the_runs(ledger):
    few, many = filled(ledger, 30), filled(ledger, MANY)
    if ledger.store.database.engine.dialect.name == "postgresql":
        with ledger.store.database.write() as connection:
            connection.execute(text("ANALYZE"))  # As its autovacuum would have.

    def cost(path):
        with queries() as seen:
            ledger.http.get(path).raise_for_status()
        assert seen, path
        with ledger.store.database.read() as connection:
            # Not their sum, in which the few rows that hang on the ids' random order add up.
            return len(seen), max(work(connection, *query) for query in seen)

    costs = {read: (cost(one), cost(other)) for read, one, other in zip(READS, few, many, strict=True)}
    for read, ((few_queries, least), (many_queries, most)) in costs.items():
        assert many_queries <= few_queries + 2, read
        assert most <= max(1.5 * least, MANY / 6), read
