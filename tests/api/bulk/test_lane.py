import asyncio
from functools import partial, wraps

import pytest

from ctc_api.bulk import lane


class Crowd:
    """Clients of one lane, whose work ends when the test lets it."""

    def __init__(self, width):
        self.lane, self.go = lane.Lane(width), asyncio.Event()
        self.begun, self.stopped = [], []

    async def work(self, key):
        self.begun.append(key)
        try:
            await self.go.wait()
        except asyncio.CancelledError:
            self.stopped.append(key)
            raise
        if key == "faulty":
            raise ValueError(key)
        return key

    async def ask(self, *keys, long=False, **options):
        shared = (self.lane.share(key, partial(self.work, key), long=long, **options) for key in keys)
        clients = list(map(asyncio.create_task, shared))
        await self.settle()
        return clients

    async def leave(self, *clients):
        for client in clients:
            client.cancel()
        await self.settle()

    async def finish(self, *clients):
        self.go.set()
        return await asyncio.gather(*clients, return_exceptions=True)

    async def settle(self):
        for _ in range(20):
            await asyncio.sleep(0)


def in_a_loop(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


@in_a_loop
async def test_equal_work_is_done_once_and_its_failure_is_shared_but_not_kept():
    crowd = Crowd(2)
    clients = await crowd.ask("a", "a", "faulty", "faulty") + await crowd.ask("a")
    assert list(map(str, await crowd.finish(*clients))) == ["a", "a", "faulty", "faulty", "a"]
    await crowd.finish(*await crowd.ask("faulty"))
    assert crowd.begun == ["a", "faulty", "faulty"]


@in_a_loop
async def test_volatile_work_is_shared_only_by_those_who_asked_before_it_began():
    crowd = Crowd(1)
    clients = [(await crowd.ask("a", volatile=True))[0] for _ in range(4)]
    await crowd.finish(*clients)
    assert crowd.begun == ["a", "a"]


@pytest.mark.parametrize(("width", "begun"), [(1, ["a"]), (2, ["a", "x"]), (3, ["a", "b", "x"])])
@in_a_loop
async def test_long_work_leaves_a_place_and_waits_in_order(width, begun):
    crowd = Crowd(width)
    clients = await crowd.ask(*"abcd", long=True) + await crowd.ask(*"xy")
    assert crowd.begun == begun
    await crowd.finish(*clients)
    assert [key for key in crowd.begun if key in "abcd"] == list("abcd")


@in_a_loop
async def test_work_is_dropped_with_its_last_client(monkeypatch):
    monkeypatch.setattr(lane, "GRACE_SECONDS", 0)
    crowd = Crowd(1)
    running, also_running, waiting, wanted, also_wanted = await crowd.ask(*"aabcc")
    await crowd.leave(running, waiting, wanted)
    assert (crowd.begun, crowd.stopped) == (["a"], [])
    await crowd.leave(also_running)
    assert (crowd.begun, crowd.stopped) == (["a", "c"], ["a"])
    assert await crowd.finish(also_wanted, *await crowd.ask("b")) == ["c", "b"]


@in_a_loop
async def test_a_client_that_comes_straight_back_finds_its_work_running(monkeypatch):
    monkeypatch.setattr(lane, "GRACE_SECONDS", 3600)
    crowd = Crowd(1)
    await crowd.leave(*await crowd.ask("a"))
    assert await crowd.finish(*await crowd.ask("a")) == crowd.begun == ["a"]
