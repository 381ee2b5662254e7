import hashlib

from tests.service import refusal


def test_an_upload_is_kept_once_under_its_checksum_until_deleted(service):
    before = set(service.data.glob("uploads/*"))
    first = service.http.post("files", params={"name": "<b>é, x"}, content=b"abc")
    assert first.status_code == 201
    expected = {"id": hashlib.sha256(b"abc").hexdigest(), "name": "<b>é, x", "size": 3}
    assert first.json().items() >= expected.items()
    assert service.http.post("files", content=b"abc").json() == first.json()
    assert [path.read_bytes() for path in set(service.data.glob("uploads/*")) - before] == [b"abc"]

    address = service.url + first.headers["location"]
    assert service.http.delete(address).status_code == 204
    refusal(service.http.get(address), 404, "not_found")
    assert set(service.data.glob("uploads/*")) == before


def test_a_refused_upload_leaves_nothing(service):
    before = set(service.data.glob("uploads/*"))
    megabytes = [bytes(2**20)] * 33
    refusal(service.http.post("files", content=b"".join(megabytes)), 413, "upload_too_large")
    refusal(service.http.post("files", content=iter(megabytes)), 413, "upload_too_large")
    refusal(service.http.post("files", content=b""), 422, "empty_upload")
    refusal(service.http.post("files", files={"file": b"abc"}), 422, "form_upload")
    assert set(service.data.glob("uploads/*")) == before


def test_an_upload_key_is_tied_to_its_bytes(service):
    def post(content):
        return service.http.post("files", content=content, headers={"Idempotency-Key": "upload"})

    assert post(b"one").json() == post(b"one").json()
    refusal(post(b"two"), 422, "idempotency_key_reused")


def test_pages_hold_each_file_once_though_one_is_deleted_between_them(service):
    for number in range(5):
        service.upload(b"page %d" % number)
    everything = [file["id"] for file in service.get("files", limit=1000)["items"]]
    page = service.get("files", limit=2)
    seen = [file["id"] for file in page["items"]]
    service.http.delete(f"files/{seen[-1]}").raise_for_status()
    while page["next"]:
        page = service.get("files", limit=2, cursor=page["next"])
        seen += [file["id"] for file in page["items"]]
    assert seen == everything
