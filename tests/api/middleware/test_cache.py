import asyncio
from types import SimpleNamespace

import pytest

from ctc_api.middleware import cache
from tests.operation import WEATHER, fit, issue, publish
from tests.service import Service


@pytest.mark.only("deployed")
def test_another_api_process_gives_304_until_each_change_and_never_after(service, tmp_path):
    id, other = fit(service), fit(service)
    service.http.put("aliases/cached", json={"classification": id}).raise_for_status()
    shared = {"data_dir": service.data, "database_url": service.env.get("CTC_DATABASE_URL", "")}
    shared["broker_url"] = service.env.get("CTC_BROKER_URL", "")
    with Service(tmp_path, ["ctc", "serve", "--no-worker"], **shared) as second:

        def after(change, ending):
            address = f"classifications/cached/{ending}"
            held = {"If-None-Match": f'"other", W/{service.http.get(address).headers["etag"]}'}
            for _ in range(2):
                unchanged = second.http.get(address, headers=held)
                assert (unchanged.status_code, unchanged.content) == (304, b"")
                assert unchanged.headers["ctc-classification"] == id
            change()
            return second.http.get(address, headers=held).raise_for_status()

        def rename():
            service.http.patch(f"classifications/{id}/types/1", json={"name": "West"})

        def move():
            service.http.put("aliases/cached", json={"classification": other})

        latest = after(lambda: publish(service, id, WEATHER[365:366]), "catalogue/latest")
        assert latest.json()["date"] == "2002-01-01"
        ahead = after(lambda: issue(service, id, "2002-01-02", [[0, 1]]), "catalogue")
        assert ahead.json()["days"][-1]["date"] == "2002-01-03"
        assert after(rename, "types").json()["types"][0]["name"] == "West"
        assert after(move, "catalogue/2001-05-05").json()["classification"] == other


def test_a_file_is_not_sent_again(service, classification):
    address = f"classifications/{classification['id']}/composites.nc"
    held = {"If-None-Match": service.http.get(address).headers["etag"]}
    assert service.http.get(address, headers=held).status_code == 304


def test_an_answer_is_kept_until_the_hour_ends_or_until_its_room_is_needed(monkeypatch):
    made = []

    async def app(scope, receive, send):
        made.append(scope["query_string"])
        await send({"status": 200})
        await send({"body": bytes(10_000)})

    cached = cache.Caching(app, 4 * 30_000)

    def read(seconds, *queries):
        monkeypatch.setattr(cache, "time", SimpleNamespace(time=lambda: seconds))
        scope = {"method": "GET", "path": "/v1/classifications/x/catalogue/latest", "edition": ("x", 1)}
        for query in queries:
            asyncio.run(cached(scope | {"query_string": query}, None, asyncio.Queue().put))

    read(0, *"abacab")
    read(3599, "b")
    read(3600, "b")
    assert made == list("abcbb")


def test_large_answers_displace_no_small_one_and_one_too_large_displaces_nothing():
    made = []

    async def app(scope, receive, send):
        made.append(int(scope["query_string"]))
        await send({"status": 200})
        await send({"body": bytes(made[-1])})

    cached = cache.Caching(app, 1_000_000)
    scope = {"method": "GET", "path": "/v1/classifications/x/catalogue", "edition": ("x", 1)}
    sizes = [100, *range(300_000, 300_005), 2_000_000]
    for size in *sizes, 100, 300_004:
        asyncio.run(cached(scope | {"query_string": str(size)}, None, asyncio.Queue().put))
    assert made == sizes
