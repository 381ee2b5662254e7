import shutil

from tests.faults.cluster import ENDLESS_ON_A_YEAR
from tests.operation import WEATHER, documented, publish
from tests.servers import eventually
from tests.service import WARD, Service


def follow(service, heading, backup):
    script = documented("operations.md", heading)
    done = service.run(["env", f"BACKUP={backup}", "bash", "-euc", script])
    assert done.returncode == 0, done.stderr


def test_a_backup_of_a_working_service_restores_to_the_same_catalogues(cluster, year, tmp_path):
    id = cluster.compute("classifications", dataset=year, method=WARD)["id"]
    publish(cluster, id, WEATHER[365:400])
    cluster.http.patch(f"classifications/{id}/types/2", json={"name": "Ridge"}).raise_for_status()
    unfinished = cluster.submit("classifications", dataset=year, method=ENDLESS_ON_A_YEAR)
    database, backup = "Postgres" if cluster.postgres else "SQLite", tmp_path / "backup"
    try:
        follow(cluster, f"Back up {database}", backup)
    finally:
        cluster.http.delete(f"classifications/{unfinished['id']}")

    settings = {"database_url": cluster.postgres.new_database()} if cluster.postgres else {}
    restored = Service(tmp_path, ["ctc", "serve"], training_slots=0, lease_seconds=3, **settings)
    follow(restored, f"Restore {database}", backup)
    shutil.rmtree(backup)
    with restored:
        # New days need the model's file as well as its rows.
        for service in cluster, restored:
            publish(service, id, WEATHER[400:])
        for ending in "catalogue?format=csv", "types", "composites.nc":
            first, second = (one.http.get(f"classifications/{id}/{ending}") for one in (cluster, restored))
            assert second.raise_for_status().content == first.content
        assert len(restored.get(f"classifications/{id}/catalogue")["days"]) == len(WEATHER)
        eventually(lambda: restored.get(f"jobs/{unfinished['job']}")["status"] == "accepted")
