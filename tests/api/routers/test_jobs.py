import json
from contextlib import ExitStack

from tests.service import refusal


def events(response):
    return (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


def test_more_followers_than_threads_or_connections_all_see_the_end(idle):
    job = idle.submit("datasets", files=[idle.upload(b"followed")])["job"]
    with ExitStack() as streams:
        followers = [
            events(streams.enter_context(idle.http.stream("GET", f"jobs/{job}/events"))) for _ in range(80)
        ]
        assert {next(follower)["status"] for follower in followers} == {"accepted"}
        assert job in [item["id"] for item in idle.get("jobs", status="accepted")["items"]]
        idle.http.delete(f"jobs/{job}").raise_for_status()
        assert all([event["status"] for event in follower] == ["dismissed"] for follower in followers)


def test_a_wait_that_runs_out_gives_the_resource_as_it_is(idle):
    assert idle.submit("datasets", wait=0.1, files=[idle.upload(b"waited for")])["status"] == "accepted"


def test_a_stopping_server_ends_its_streams_cleanly(idle):
    job = idle.submit("datasets", files=[idle.upload(b"interrupted")])["job"]
    with idle.http.stream("GET", f"jobs/{job}/events") as response:
        idle.stop()
        statuses = [event["status"] for event in events(response)]
    idle.restart()
    assert statuses == ["accepted"]


def test_a_finished_job_has_one_event_and_cannot_be_cancelled(service, classification):
    address = f"jobs/{classification['job']}"
    (event,) = events(service.http.get(f"{address}/events"))
    assert event.items() >= {"status": "successful", "progress": 1, "resource": classification["id"]}.items()
    refusal(service.http.delete(address), 409, "job_ended")
