import pytest

from ctc_api.app import create_app
from ctc_store.files import imports
from ctc_worker import drawing
from tests.service import refusal, serving
from tests.store.drafts import submit


@pytest.fixture
def client(store, tmp_path):
    (archive := tmp_path / "archive").mkdir()
    (archive / "today.nc").touch()
    settings = store.settings.model_copy(update={"import_dir": archive.resolve()})
    with serving(create_app(settings, drawing, loopback=True)) as client:
        yield client


def test_others_can_write_while_a_post_measures_its_files(store, client, monkeypatch):
    written = []
    monkeypatch.setattr(imports, "size", lambda path: written.append(submit(store)) or 0)
    assert client.post("datasets", json={"paths": ["*.nc"]}).status_code == 202
    assert len(written) == 1


def test_a_retry_is_known_after_its_files_have_gone(client, tmp_path):
    request = {"url": "datasets", "json": {"paths": ["*.nc"]}}
    first = client.post(**request, headers={"Idempotency-Key": "a"}).json()
    (tmp_path / "archive/today.nc").unlink()
    assert client.post(**request, headers={"Idempotency-Key": "a"}).json() == first
    refusal(client.post(**request), 422, "no_matching_files")
