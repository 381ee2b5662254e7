import shutil
from pathlib import Path

from ctc_engine.synthetic import pressure
from tests.operation import content, upload
from tests.servers import PATIENCE, eventually
from tests.service import WARD, Service, refusal

WEATHER = pressure("2001-01-01", 400, step=1)
# The mount is private to the service, and goes with it.
ON_A_SMALL_DISK = "mkdir data && mount -t tmpfs -o size=64m none data && exec ctc serve"


def test_a_full_disk_fails_jobs_clearly_and_loses_nothing(tmp_path):
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK]
    with Service(tmp_path, command) as service:
        disk = Path(f"/proc/{service.processes[0].pid}/root{service.data}")
        reading = {"files": [upload(service, WEATHER)]}
        fitting = {"dataset": service.compute("datasets", **reading)["id"], "method": WARD}
        first = service.compute("classifications", **fitting)["id"]
        days = service.get(f"classifications/{first}/catalogue")["days"]
        kept = set(disk.glob("results/*"))

        # There is room for a job's rows, but not for its files.
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - 300_000))
        refusal(service.http.post("files", content=content(WEATHER[1:])), 507, "disk_full")
        for collection, spec in ("datasets", reading), ("classifications", fitting):
            failed = service.submit(collection, PATIENCE, **spec)
            assert failed["error"]["code"] == "disk_full", failed
        eventually(lambda: set(disk.glob("results/*")) == kept)
        assert service.get(f"classifications/{first}/catalogue", start="2001-01-01")["days"] == days

        (disk / "ballast").unlink()
        second = service.compute("classifications", **fitting)["id"]
        assert service.get(f"classifications/{second}/catalogue")["days"] == days
