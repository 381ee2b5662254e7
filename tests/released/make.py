"""Keep what a release stores, and what it answers, as a fixture. All its data is synthetic.

Run it once, on the released commit, with the number of that release's format:

    python -m tests.released.make 1

The archive holds a data folder and its answers for each database, and a `model.nc` of each method with the
types that it gave to new days. It is never made again.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import ctc_engine as ctc
from ctc_engine import synthetic
from ctc_engine.text.tables import TABLES
from tests.engine.fields import EVERY_METHOD
from tests.operation import content
from tests.servers import private_postgres
from tests.service import ENDLESS, Service

WEATHER = synthetic.pressure("2001-01-01", 1095, step=10).round(-1)
TRAINING, NEW = WEATHER[:730], WEATHER[730:]
WINTER = {"months": [12, 1, 2]}
KMEANS = {"name": "kmeans", "k": 4, "restarts": 3}
COLLECTIONS = (
    "files datasets classifications evaluations studies assignments forecasts composites jobs aliases"
)


def height(maps):
    heights = 5500 + (maps.roll(lon=2) - 101_300) / 10
    return heights.rename("z500").drop_attrs(deep=False).assign_attrs(units="m")


def run(first, members):
    """Six days from this one of the new days. Each member is a day ahead of the last."""
    days = NEW[first : first + 6]
    maps = [NEW.values[first + number : first + number + 6] for number in range(members)]
    members = days.rename(time="valid_time").expand_dims(number=range(members))
    return members.copy(data=maps).assign_coords(forecast_reference_time=days.time.values[0])


def labels():
    return "date,type\n" + "".join(
        f"{str(day)[:10]},{'AB'[int(value > 101_400)]}\n"
        for day, value in zip(TRAINING.time.values, TRAINING.values[:, 2, 4], strict=True)
    )


def stations():
    return "date,north,south\n" + "".join(
        f"{str(day)[:10]},{(row[4] - 100_000) / 100:.1f},{(row[0] - 100_000) / 100:.1f}\n"
        for day, row in zip(TRAINING.time.values, TRAINING.values[:, :, 4], strict=True)
    )


def keep_models(folder):
    folder.mkdir()
    both = NEW.to_dataset().assign(z500=height(NEW))
    both.to_netcdf(folder / "new-days.nc")
    (catalogue := folder / "labels.csv").write_text(labels())
    specs = {method["name"]: method for method in EVERY_METHOD} | {
        "imported": {"name": "imported", "catalogue": catalogue},
        "seasonal": KMEANS | {"preprocessing": {"anomaly": "seasonal", "pca": 5}},
        "raw": KMEANS | {"preprocessing": {"anomaly": "none"}, "selection": {"coarsen": 2, "every": 2}},
        "sequence": KMEANS | {"preprocessing": {"sequence": 3}, "others": [height(TRAINING)]},
        "winter": KMEANS | {"selection": WINTER},
        "seasonal_winter": KMEANS | {"selection": WINTER, "preprocessing": {"anomaly": "seasonal"}},
    }
    for label, spec in specs.items():
        fitted = ctc.fit(TRAINING, spec["name"], **{key: spec[key] for key in spec if key != "name"})
        fitted.save(folder / f"{label}.model.nc")
        fitted.catalogue.to_csv(folder / f"{label}.trained.csv")
        fitted.assign(both).to_csv(folder / f"{label}.assigned.csv")


def fill(service):
    """Every kind of resource, and every state of a job, a day and a run. Return the retries to try."""
    retries = []

    def made(path, **spec):
        key = {"Idempotency-Key": f"key-{len(retries)}"}
        resource = service.http.post(path, params={"wait": 120}, json=spec, headers=key).json()
        assert resource["status"] == "successful", resource
        retries.append({"path": path, "headers": key, "json": spec, "id": resource["id"]})
        return resource["id"]

    def files(maps):
        return [service.upload(content(maps))]

    pressure = made("datasets", files=files(TRAINING), name="Synthetic pressure")
    heights = made("datasets", files=files(height(TRAINING)))
    table = {"quantity": "temperature", "units": "degC"}
    weather = made("datasets", files=[service.upload(stations(), "stations.csv")], table=table)
    main = made("classifications", dataset=pressure, method=KMEANS, name="Größe 4")
    made("classifications", dataset=heights, method={"name": "ward", "k": 3}, selection=WINTER)
    made("classifications", dataset=pressure, other_datasets=[heights], method=KMEANS)
    lamb = made("classifications", dataset=pressure, method=EVERY_METHOD[8])
    made("classifications", dataset=pressure, method={"name": "imported"}, catalogue=service.upload(labels()))
    made("models", file=service.upload(service.http.get(f"classifications/{lamb}/model.nc").content))
    service.http.put("aliases/europe", json={"classification": main}).raise_for_status()
    service.http.patch(f"classifications/{main}/types/2", json={"name": "Blocking"}).raise_for_status()

    surface = [{"dataset": weather}, {"dataset": heights}]
    made("evaluations", classifications=["europe", lamb], surface=surface, stability={"every": 2})
    made("studies", dataset=pressure, methods=[KMEANS | {"k": [2, 3, 4], "keep_runs": True}], surface=surface)
    made("classifications/europe/composites", dataset=heights)

    assignments, forecasts = "classifications/europe/assignments", "classifications/europe/forecasts"
    made(assignments, files=files(NEW[:10] + 300), publish="provisional")
    made(assignments, files=files(NEW[:6]), publish="final")
    made(
        assignments,
        files=files(NEW[10:13].where((NEW.lat < 50) | (NEW.time < NEW.time[12]))),
        publish="final",
    )
    made(assignments, dataset=pressure, period={"start": "2002-12-01"}, own_reference={"end": "2001-12-31"})
    made(f"classifications/{lamb}/assignments", files=files(NEW[:3]), publish="final")
    for first, members, system in (2, 3, "alpha"), (2, 5, "alpha"), (10, 5, "alpha"), (9, 2, "beta"):
        made(forecasts, files=files(run(first, members)), system=system)
    # What these brought outlives them.
    for path, spec in (assignments, {"publish": "final"}), (forecasts, {"system": "gone"}):
        maps = NEW[6:8] if "publish" in spec else run(0, 2)
        gone = service.compute(path, files=files(maps), **spec)
        service.http.delete(f"{path.split('/')[-1]}/{gone['id']}").raise_for_status()

    assert service.submit("datasets", 120, files=[service.upload(b"\x00 no maps")])["status"] == "failed"
    cancelled = service.submit("classifications", dataset=pressure, method=ENDLESS)
    service.http.delete(f"jobs/{cancelled['job']}").raise_for_status()
    service.http.get(f"classifications/{main}/plots/frequency.svg").raise_for_status()
    return retries


def addresses(service):
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    for collection in COLLECTIONS.split():
        yield collection
        for item in service.get(collection)["items"]:
            yield (own := f"{collection}/{item.get('id') or item['name']}")
            if item.get("status") != "successful":
                continue
            below = {
                "classifications": [
                    *("/types", "/composites.nc", "/model.nc", "/assignments", "/forecasts"),
                    *(f"/catalogue?format={form}" for form in ("json", "csv", "cla")),
                    f"/catalogue/latest?as_of={now}",
                ],
                "evaluations": [f"?format=csv&table={table}" for table in TABLES],
                "assignments": ["?format=csv"],
                "composites": ["/composites.nc"],
            }
            yield from (own + path for path in below.get(collection, ()))
    for day in range(1, 17):
        yield from (f"classifications/europe/catalogue/2003-01-{day:02}{end}" for end in ("", "/revisions"))
    for system in "alpha", "beta", "gone":
        for path in "forecasts/latest", "verification", "catalogue":
            yield f"classifications/europe/{path}?system={system}"
    for revision in service.get("classifications/europe/catalogue/2003-01-02/revisions")["revisions"]:
        yield f"classifications/europe/catalogue?start=2002-12-30&as_of={revision['arrived_at']}"


def answer(response):
    kind = response.raise_for_status().headers["content-type"]
    if "netcdf" in kind:
        return hashlib.sha256(response.content).hexdigest()
    return response.json() if "json" in kind else response.text


def keep_service(folder, **settings):
    folder.mkdir()
    with Service(folder, ["ctc", "serve"], **settings) as service:
        retries = fill(service)
    with Service(folder, ["ctc", "serve", "--no-worker"], **settings) as service:
        waiting = service.submit("classifications", dataset=retries[0]["id"], method={"name": "ward", "k": 2})
        answers = {path: answer(service.http.get(path)) for path in addresses(service)}
        key = service.run(["ctc", "keys", "create", "cron", "--scope", "write"]).stdout.strip()
    kept = {"key": key, "waiting": waiting["id"], "retries": retries, "answers": answers}
    (folder / "answers.json").write_text(json.dumps(kept))
    service.log.unlink()


def main(number):
    with tempfile.TemporaryDirectory() as scratch, private_postgres() as postgres:
        folder, url = Path(scratch), postgres.new_database()
        keep_models(folder / "models")
        keep_service(folder / "sqlite")
        keep_service(folder / "postgres", database_url=url)
        dump = [shutil.which("pg_dump"), "--no-owner", "--file", folder / "postgres/ctc.sql"]
        subprocess.run([*dump, url.replace("+psycopg", "")], check=True)
        with tarfile.open(Path(__file__).with_name(f"format{number}.tar.xz"), "x:xz") as archive:
            for part in sorted(folder.iterdir()):
                archive.add(part, part.name)


if __name__ == "__main__":
    main(int(sys.argv[1]))
