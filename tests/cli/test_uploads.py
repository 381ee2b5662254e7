from tests.service import Service


def test_unused_uploads_are_listed_and_purged_once_they_are_old_enough(tmp_path):
    with Service(tmp_path, ["ctc", "serve", "--no-worker"]) as service:
        idle, used = service.upload(b"idle", "old run.nc"), service.upload(b"used")
        service.submit("datasets", files=[used])
        assert [file["id"] for file in service.get("files", unused=True)["items"]] == [idle]
        id, size, _, name = service.run(["ctc", "uploads", "list"]).stdout.strip().split(maxsplit=3)
        assert (id, size, name) == (idle, "4", "old run.nc")
        purge = ["ctc", "uploads", "purge", "--yes"]
        assert service.run(purge).stdout == "Deleted 0 uploads of 0 bytes.\n"
        assert service.run([*purge, "--older-than", "0s"]).stdout == "Deleted 1 upload of 4 bytes.\n"
        assert [file["id"] for file in service.get("files")["items"]] == [used]
        assert [path.read_bytes() for path in service.data.glob("uploads/*")] == [b"used"]
