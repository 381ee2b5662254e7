"""Two months of a desk's operation, five days at a time, followed through `updates` alone."""

import itertools
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import numpy as np
import pytest
import xarray as xr

from ctc_client import Client
from tests.follower import Follower
from tests.ledger import dates
from tests.operation import WEATHER, dated, examples
from tests.service import Service

pytestmark = pytest.mark.long

DAYS, LEADS, MEMBERS = dates("2002-01-01", 60), 8, {"ens": 3, "det": 1}
KILLS = {2: "job", 3: "second api", 4: "redis", 8: "postgres", 9: "api"}
LATE, REPEATED, REFIT, MOVE = 1, 2, 5, 7


def runs_file(starts, rows):
    """As cfgrib lays runs out. `rows` gives the map of each start, member and lead day."""
    coordinates = {
        "time": ("time", np.array(starts, "datetime64[s]"), {"standard_name": "forecast_reference_time"}),
        "number": ("number", range(rows.shape[1]), {"standard_name": "realization"}),
        "step": ("step", 24 * np.arange(LEADS), {"standard_name": "forecast_period", "units": "hours"}),
    }
    places = {axis: WEATHER[axis] for axis in WEATHER.dims[1:]}
    return xr.DataArray(
        WEATHER.values[rows], coordinates | places, [*coordinates, *places], "msl", WEATHER.attrs
    )


@contextmanager
def following(follower, servers):
    """From each API process in turn, by waiting and by events, and through any failure."""
    done = threading.Event()

    def follow():
        for way, server in itertools.cycle(itertools.product((follower.ask, follower.listen), servers)):
            if done.is_set():
                return
            try:
                way(server.http, wait=0.5)
            except httpx.HTTPError as error:
                assert not isinstance(error, httpx.HTTPStatusError) or error.response.status_code == 503
                time.sleep(0.1)

    with ThreadPoolExecutor(1) as thread:
        followed = thread.submit(follow)
        try:
            yield
        finally:
            done.set()
        followed.result()


def facts(items):
    """What was told, but for the retyping of a day that the move had copied."""
    days = {}
    for item in items:
        before, days = days, days | {day["date"]: day for day in item["timeline"]}
        if item["kind"] != "day":
            yield item["kind"], item.get("system"), item.get("start")
            continue
        was, now = before.get(item["date"]), days[item["date"]]
        if not (
            was and "carried_over" in was["flags"] and was["status"] == now["status"] and not now["flags"]
        ):
            yield "day", now["status"], item["date"]


@pytest.mark.only("deployed")
def test_a_client_that_follows_only_updates_ends_with_the_servers_timeline(cluster, year, tmp_path):
    shared = {name: cluster.env[f"CTC_{name.upper()}"] for name in ("data_dir", "database_url", "broker_url")}
    chance, follower, told = np.random.default_rng(0), Follower("desk"), Counter()
    with (
        Service(tmp_path, ["ctc", "serve", "--no-worker"], **shared) as second,
        Client(cluster.url, use_proxy=False) as one,
        Client(second.url, use_proxy=False) as other,
    ):
        clients = itertools.cycle([one, other])
        first = one.classify(year, "ward", k=4)["id"]
        one.set_alias("desk", first)
        # Each map is the most typical of a type, so that the refit gives it that type too.
        typical = np.array([0, *map(examples(cluster, first).get, range(1, 5))])
        weather = dict(zip(DAYS, chance.integers(1, 5, len(DAYS)).tolist(), strict=True))
        votes, withdrawn = {}, set()

        def forecast(system, starts):
            cast = chance.integers(1, 5, (len(starts), MEMBERS[system], LEADS))
            votes.update(zip(((system, start) for start in starts), cast, strict=True))
            told.update(("run", system, f"{start}:00Z") for start in starts)
            return next(clients).forecast("desk", runs_file(starts, typical[cast]), system=system, wait=False)

        def publish(days, status):
            told.update(("day", status, day) for day in days)
            maps = dated(WEATHER[typical[[weather[day] for day in days]]], days[0])
            return next(clients).assign("desk", maps, publish=status, wait=False)

        with following(follower, (cluster, second)):
            for turn in range(12):
                days = DAYS[5 * turn : 5 * turn + 5]
                starts = [f"{day}T{hour}:00" for day in days for hour in ("00", "12")]
                if turn == LATE:
                    late = starts.pop(4)
                jobs = [forecast(system, starts) for system in chance.permutation(list(MEMBERS)).tolist()]
                if turn == LATE + 2:
                    jobs += [forecast(system, [late]) for system in MEMBERS]
                jobs.append(publish(days, "provisional"))
                if turn:
                    jobs.append(publish(DAYS[5 * turn - 5 : 5 * turn], "final"))
                if turn == REFIT:
                    since = {"period": {"start": "2001-01-03"}}
                    refit = other.classify(year, "ward", k=4, selection=since, match="desk")["id"]
                if turn == MOVE:  # With this turn's jobs still on their way.
                    one.set_alias("desk", refit)
                if (victim := KILLS.get(turn)) == "second api":
                    second.replace(0, signal.SIGKILL)
                elif victim:
                    cluster.kill(victim, random.Random(turn))
                for job in jobs:
                    next(clients).wait(job)
                if turn == REPEATED:
                    one.wait(forecast("ens", starts[-2:]))
                if turn % 4 == 3:
                    other.withdraw_run("desk", "ens", starts[-1])
                    withdrawn.add(("ens", starts[-1]))
                    told["withdrawal", "ens", f"{starts[-1]}:00Z"] += 1
        follower.catch_up(second.http)
        for server in cluster, second:
            follower.assert_in_step(server.http)

        assert Counter(facts(follower.items)) == told + Counter([("fit", None, None), ("alias", None, None)])
        analysed = [(follower.days[day]["type"], follower.days[day]["status"]) for day in DAYS]
        assert analysed == [(weather[day], "final" if day in DAYS[:55] else "provisional") for day in DAYS]
        assert not any(follower.days[day]["flags"] for day in DAYS)
        ahead = [day for date, day in sorted(follower.days.items()) if date > DAYS[-1] and day["type"]]
        assert {(day["system"], day["start"]) for day in ahead} == {("ens", f"{DAYS[-1]}T00:00:00Z")}
        members = one.members("desk")
        kept = {
            key: own["type"].tolist() for key, own in members.groupby(["system", members["start"].str[:16]])
        }
        assert kept == {key: cast.T.ravel().tolist() for key, cast in votes.items() if key not in withdrawn}
        assert set(members["typed_by"].fillna(refit)) == {first, refit}
        one.delete_alias("desk")
