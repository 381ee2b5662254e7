import shutil

import pytest

from tests.operation import WEATHER, content, dated, documented, ensemble, fit


@pytest.mark.only("embedded")
@pytest.mark.skipif(shutil.which("curl") is None, reason="curl is not installed")
def test_the_recipe_is_safe_to_repeat_and_fails_aloud(service):
    (service.folder / "push.sh").write_text(documented("forecasting.md", "With curl alone"))
    (service.folder / "today.nc").write_bytes(content(WEATHER[380:381]))
    (service.folder / "trained.nc").write_bytes(content(dated(WEATHER[380:381], "2001-06-01")))
    (service.folder / "run.nc").write_bytes(content(ensemble("2002-01-17", [[3, 4], [5, 6]])))
    service.http.put("aliases/cron", json={"classification": fit(service)}).raise_for_status()

    def push(arguments):
        return service.run(["env", f"CTC_URL={service.url}", "sh", "push.sh", *arguments.split()])

    files, timelines = service.get("files"), []
    for _ in range(2):
        for arguments in "cron provisional today.nc", "cron forecast run.nc ens 2":
            done = push(arguments)
            assert (done.returncode, done.stderr) == (0, "")
        timelines.append(service.get("classifications/cron/catalogue", start="2002-01-16")["days"])
    assert timelines[0] == timelines[1]
    assert [day["status"] for day in timelines[0]] == ["provisional", "forecast", "forecast"]
    assert len(service.get("classifications/cron/catalogue/2002-01-16/revisions")["revisions"]) == 1
    assert service.get("files") == files

    failures = {
        "cron final absent.nc": "absent.nc",
        "nobody final today.nc": "not_found",
        "cron forecast run.nc ens 3": "missing_members",
        "cron final trained.nc": '"refused":1',
    }
    for arguments, cause in failures.items():
        failed = push(arguments)
        assert failed.returncode != 0
        assert cause in failed.stderr
