"""The data folder: whose it is, and what may be removed from it."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from ctc_store.errors import SetupError
from ctc_store.settings import Settings
from ctc_store.startup import bind_folder, prepare
from ctc_store.sweeper import sweep
from tests.operation import WEATHER, fit, issue, upload
from tests.servers import PATIENCE, eventually
from tests.service import WARD, Service, refusal


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "name",
    ["results/paper.csv", "scratch/notes/a.txt", "uploads/a.nc", "results", "ctc.sqlite", "broker.sqlite"],
)
def test_a_folder_that_holds_anything_where_we_write_is_refused_untouched(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("The user's own")
    before = contents(tmp_path)
    with pytest.raises(SetupError, match=f"already holds {name.split('/')[0]}"):
        prepare(Settings(data_dir=tmp_path), migrate=True)
    assert contents(tmp_path) == before


def test_a_database_of_the_users_own_is_not_adopted(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ctc.sqlite")) as own:
        own.execute("CREATE TABLE stations (name)")
    with pytest.raises(SetupError, match="already holds ctc"):
        prepare(Settings(data_dir=tmp_path), migrate=True)


@pytest.mark.parametrize(("folder", "cause"), [(".", "already holds results"), ("", "it is empty")])
def test_the_server_does_not_start_on_the_users_working_folder(tmp_path, folder, cause):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/paper.csv").write_text("The user's own")
    before = contents(tmp_path)
    done = Service(tmp_path).run(["timeout", "20", "ctc", "serve", "--no-worker", "--data-dir", folder])
    assert contents(tmp_path) == before
    (line,) = done.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(("content", "cause"), [(None, "has no ctc"), (b"damaged" * 999, "cannot be opened")])
def test_a_lost_or_damaged_database_is_named(tmp_path, content, cause):
    prepare(settings := Settings(data_dir=tmp_path), migrate=True)
    bind_folder(settings)
    (tmp_path / "ctc.sqlite").write_bytes(content) if content else (tmp_path / "ctc.sqlite").unlink()
    with pytest.raises(SetupError, match=cause):
        prepare(settings, migrate=True)


def test_what_a_user_puts_in_our_folder_stays(store):
    bind_folder(store.settings)
    for name in (
        "results/paper.csv",
        "results/dataset_mine/a",
        "scratch/notes/a",
        "uploads/a.nc",
        "uploads/empty",
    ):
        (path := store.volume.root / name).parent.mkdir(exist_ok=True)
        path.write_text("" if "empty" in name else "The user's own")
        os.utime(path, (0, 0))
    before = set(store.volume.root.glob("*/**/*"))
    for _ in range(2):
        sweep(store)
    assert set(store.volume.root.glob("*/**/*")) == before


def test_results_newer_than_the_database_are_set_aside_until_restored_or_purged(tmp_path):
    service = Service(tmp_path, ["ctc", "serve"], lease_seconds=3)
    database, older, newer = service.data / "ctc.sqlite", tmp_path / "older", tmp_path / "newer"

    def copy(source, target):
        with closing(sqlite3.connect(source)) as first, closing(sqlite3.connect(target)) as second:
            first.backup(second)

    def start_on_older():
        copy(older, database)
        with service:
            eventually(lambda: service.log.read_text().count("Set aside") == 3)

    def command(*words):
        return service.run(["sh", "-c", 'ctc set-aside "$@" </dev/null', "-", *words]).stdout

    with service:
        copy(database, older)
        id = fit(service)
        model = service.http.get(f"classifications/{id}/model.nc").content
    shutil.copyfile(database, newer)  # After a clean stop, the file alone is the whole database.
    for path in (service.data / "uploads").iterdir():
        os.utime(path, (0, 0))
    files = {path: content for path, content in contents(service.data).items() if path.parent != service.data}

    service.commands = [["ctc", "serve", "--no-worker"]]
    start_on_older()
    assert id in service.log.read_text()
    command("purge")  # Nobody says yes.
    assert len(command("list").splitlines()) == 3
    assert "3 stay set aside" in command("restore")
    copy(newer, database)
    assert command("restore") == "Restored 3.\n"
    assert files.items() <= contents(service.data).items()

    start_on_older()
    copy(newer, database)
    with service:
        assert service.http.get(f"classifications/{id}/model.nc").content == model
    start_on_older()
    assert command("purge", "--yes") == "Deleted 3.\n"
    assert not [path for path in service.data.glob("*/**/*") if path.is_file()]


@pytest.mark.only("embedded")
def test_a_resource_whose_files_are_gone_says_so(service):
    id = fit(service)
    address = f"classifications/{id}"
    dataset = service.get(address)["spec"]["dataset"]
    issue(service, id, "2002-01-01", [[0, 1]])
    evaluation = service.compute("evaluations", classifications=[id])["id"]
    composite = service.compute(f"{address}/composites", dataset=dataset)["id"]
    for own in id, composite:
        shutil.rmtree(*service.stored({"id": own}))
    (service.stored({"id": dataset})[0] / "values.npy").unlink()

    below = "model.nc", "composites.nc", "report", "plots/frequency.png", "forecasts/latest/plot.png"
    others = f"evaluations/{evaluation}/report", f"composites/{composite}/composites.nc"
    for path in *(f"{address}/{ending}" for ending in below), *others, f"composites/{composite}/plot.png":
        assert "are gone" in refusal(service.http.get(path), 410, "files_gone")
    for path in address, f"datasets/{dataset}":
        assert service.get(path)["files_gone"]
        assert "files are gone" in service.http.get(f"{service.url}/{path}").text
    assert service.get(f"{address}/catalogue/latest")["date"] == "2001-12-31"
    refit = service.submit("classifications", PATIENCE, dataset=dataset, method=WARD)
    assert refit["error"]["code"] == "files_gone"


@pytest.mark.only("embedded")
def test_an_upload_that_is_gone_is_mended_by_sending_it_again(service):
    before = set((service.data / "uploads").iterdir())
    file = upload(service, WEATHER[:7])
    (set((service.data / "uploads").iterdir()) - before).pop().unlink()
    assert service.submit("datasets", PATIENCE, files=[file])["error"]["code"] == "files_gone"
    assert service.compute("datasets", files=[upload(service, WEATHER[:7])])["report"]["days"] == 7
