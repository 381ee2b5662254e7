"""Requests a second for one day and for 30 years, beside a plain FastAPI route with an ORM query."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil
from fastapi import FastAPI
from pydantic import BaseModel
from sqlalchemy import create_engine, insert, select, text
from sqlalchemy.orm import DeclarativeBase, Session

from benchmarks.measure import table
from ctc_engine.specs.classification import TypeInfo
from ctc_store.db import tables
from ctc_store.records import keys
from ctc_store.records.days import catalogues
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from tests.servers import eventually, free_port, private_postgres

STORED, LONG = 1000, 30
DATES = [str(date(1991, 1, 1) + timedelta(n)) for n in range(10_958)]
TYPES = [TypeInfo(type=n, name=f"Type {n}", days=1, frequency=1 / 9, character=None) for n in range(1, 10)]
_ANY_DAY = 'string.format("/1991-%02d-%02d", math.random(12), math.random(28))'
# How many classifications are asked for, Lua for the path after `catalogue`, connections and seconds.
CASES = {
    "One day, the same again": (1, '"/2001-03-15"', 32, 4),
    f"One day, any of a year in any of {STORED:,}": (STORED, _ANY_DAY, 32, 4),
    "30 years, the same again": (1, '""', 2, 7),
    f"30 years, a new range each time, in any of {LONG}": (
        LONG,
        'string.format("?start=1991-01-%02d&end=2020-12-%02d", math.random(31), math.random(31))',
        2,
        7,
    ),
}


class _Base(DeclarativeBase):
    pass


class _StoredDay(_Base):
    __table__ = tables.days


class _Day(BaseModel):
    date: str
    type: int | None
    status: str | None
    distance: float | None
    runner_up: int | None
    outlier: bool | None
    reason: str | None


def plain_app() -> FastAPI:
    """The baseline, on the same table. It checks no key, and knows no aliases, revisions or forecasts."""
    app, engine, day = FastAPI(), create_engine(os.environ["CTC_DATABASE_URL"]), tables.days.c

    @app.get("/v1/classifications/{id}/catalogue/{date}", response_model=_Day)
    def one(id: str, date: str) -> Any:
        with Session(engine) as session:
            return session.scalars(select(_StoredDay).where(day.classification == id, day.date == date)).one()

    @app.get("/v1/classifications/{id}/catalogue", response_model=list[_Day])
    def many(id: str, start: str = DATES[0], end: str = DATES[-1]) -> Any:
        with Session(engine) as session:
            query = select(_StoredDay).where(day.classification == id, day.date.between(start, end))
            return session.scalars(query.order_by(day.date)).all()

    return app


def run() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        url = stack.enter_context(private_postgres()).new_database()
        key = _fill(Settings(data_dir=folder, database_url=url, broker_url=None))
        env = os.environ | {"CTC_DATABASE_URL": url, "CTC_DATA_DIR": str(folder), "CTC_BROKER_URL": ""}
        servers = [
            stack.enter_context(_serving(command, env))
            for command in (
                ["uvicorn", "--factory", "benchmarks.reads:plain_app", "--no-access-log"],
                ["ctc", "serve", "--no-worker"],
            )
        ]
        _check_agreement([address for address, _ in servers], key)

        def row(title: str) -> list[object]:
            (plain, plain_cpu), (ours, our_cpu) = (_load(*one, key, folder, *CASES[title]) for one in servers)
            return [title, plain, ours, ours / plain, plain_cpu, our_cpu]

        table(
            f"Reads from Postgres, with {STORED:,} synthetic classifications: {LONG} of 30 years, the rest "
            "of one. One process each; ctc checks a key and logs each request.",
            ["Read", "Plain, a second", "ctc, a second", "Ratio", "Plain, CPU ms", "ctc, CPU ms"],
            map(row, CASES),
        )


def _fill(settings: Settings) -> str:
    """Write the rows directly, as 1,000 fits would take minutes. Return a key."""
    prepare(settings, migrate=True)
    with closing(Store(settings)) as store, store.database.write() as connection:
        for number in range(1, STORED + 1):
            id, dates = f"classification_{number}", DATES if number <= LONG else DATES[:365]
            common = {"id": id, "kind": "classification"}
            job = {"resource": id, "queue": "training", "status": "successful"}
            result = {"trained": {"start": dates[0], "end": dates[-1]}, "summary": {"calendar": "standard"}}
            spec = {"selection": {"months": None, "every": 1}}
            connection.execute(insert(tables.jobs), common | job)
            connection.execute(insert(tables.resources), common | {"job": id, "spec": spec, "result": result})
            rows = (
                (day, (n + number) % 9 + 1, "final", n / 997, (n + number + 1) % 9 + 1, False, "", None, None)
                for n, day in enumerate(dates)
            )
            catalogues.add_days(connection, id, rows)
            catalogues.add_types(connection, id, TYPES)
        connection.execute(text("ANALYZE"))
        return keys.create(connection, "benchmark", "read")[1]


@contextmanager
def _serving(command: list[str], env: dict[str, str]) -> Iterator[tuple[str, psutil.Process]]:
    port = free_port()
    program, *arguments = *command, "--host", "127.0.0.1", "--port", str(port)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen([Path(sys.executable).with_name(program), *arguments], env=env, **quiet) as server:
        try:
            eventually(lambda: any(one.status == psutil.CONN_LISTEN for one in server.net_connections()))
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.terminate()


def _check_agreement(addresses: list[str], key: str) -> None:
    with httpx.Client(auth=("", key), timeout=60, trust_env=False) as client:
        plain, ours = (
            client.get(f"{address}/v1/classifications/classification_1/catalogue").json()
            for address in addresses
        )
    expected = [day | {"flags": [], "name": TYPES[day["type"] - 1].name} for day in plain]
    if len(plain) != len(DATES) or expected != ours["days"]:
        raise RuntimeError("The two servers give different days.")


def _load(
    address: str,
    server: psutil.Process,
    key: str,
    folder: Path,
    among: int,
    ending: str,
    connections: int,
    seconds: int,
) -> tuple[float, float]:
    """Requests a second, and the server's milliseconds of CPU for each."""
    path = f'"/v1/classifications/classification_" .. math.random({among}) .. "/catalogue" .. {ending}'
    script = folder / "requests.lua"
    script.write_text(f'request = function() return wrk.format("GET", {path}) end')
    options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", str(script)]
    before = sum(server.cpu_times()[:2])
    report = subprocess.check_output(
        ["wrk", *options, "-H", f"Authorization: Bearer {key}", address], text=True
    )
    requests = int(re.findall(r"(\d+) requests in", report)[0])
    if not requests or "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    eventually(lambda: server.cpu_percent(0.2) < 10)  # Requests that wrk left must not slow the next run.
    cpu = sum(server.cpu_times()[:2]) - before
    return requests / seconds, 1000 * cpu / requests
