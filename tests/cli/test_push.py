"""What `ctc push` says, and what it leaves on the server."""

import hashlib
import re

import pytest

from tests.operation import WEATHER, content, dated, ensemble, examples, fit
from tests.service import WARD, Service

embedded = pytest.mark.only("embedded")


@pytest.fixture
def push(service, tmp_path):
    def run(sent, id, kind):
        (tmp_path / "new.nc").write_bytes(sent)
        return Service(tmp_path).run(
            ["ctc", "push", "new.nc", "--to", id, "--as", kind, "--url", service.url]
        )

    return run


@embedded
def test_it_prints_what_is_in_force_and_fails_if_all_was_refused(service, push):
    id = fit(service)
    last = service.get(f"classifications/{id}/catalogue/latest")["type"]
    other = last % 4 + 1
    for number, name in (last, "Held"), (other, "Föhn outlier"):
        service.http.patch(f"classifications/{id}/types/{number}", json={"name": name}).raise_for_status()
    correction = dated(WEATHER[[examples(service, id)[other]] * 2], "2001-12-31")

    refused = push(content(correction[:1]), id, "final")
    assert (refused.returncode, refused.stdout) == (
        1,
        f'2001-12-31 {last} final (sent: {other} final) "Held"\n',
    )
    assert "Nothing was published" in refused.stderr.splitlines()[-1]
    partly = push(content(correction), id, "final")
    assert (partly.returncode, partly.stdout) == (
        0,
        f'{refused.stdout}2002-01-01 {other} final "Föhn outlier"\n',
    )
    assert "Converted Pa to hPa" in partly.stderr
    assert "on 1 of the 2 days" in partly.stderr


def test_a_job_that_outlasts_the_timeout_fails_with_the_remedy_and_nothing_heavy_was_imported(idle, tmp_path):
    dataset = idle.submit("datasets", files=[idle.upload(b"unread")])["id"]
    id = idle.submit("classifications", dataset=dataset, method=WARD)["id"]
    (tmp_path / "new.nc").write_text("unread too")
    shell = Service(tmp_path)
    shell.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = shell.run(
        ["ctc", "push", "new.nc", "--to", id, "--as", "final", "--url", idle.url, "--timeout", "0"]
    )
    assert done.returncode == 1
    assert done.stderr.endswith("is still accepted. Raise --timeout.\n")
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert imported & {"httpx", "numpy", "pandas"} == {"httpx"}


@embedded
def test_it_prints_a_runs_notes(service, push):
    run = content(ensemble("2002-02-01", [[0, 1, 2]]))
    done = push(run, fit(service, preprocessing={"sequence": 2}), "forecast")
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["2002-02-02", "2002-02-03"]
    assert "No member has a type on 2002-02-01" in done.stderr


@embedded
@pytest.mark.parametrize("query", [{}, {"holder": "another"}])
def test_it_leaves_the_same_bytes_to_another_client_that_uploaded_them(service, push, query):
    sent = content(WEATHER[400 : 402 + len(query)])  # Once, as HDF5 writes the time into each file.
    file = f"files/{hashlib.sha256(sent).hexdigest()}"
    service.http.post("files", params=query, content=sent).raise_for_status()
    push(sent, fit(service), "final").check_returncode()
    assert service.http.get(file).status_code == 200
    service.http.delete(file, params=query).raise_for_status()
    assert service.http.get(file).status_code == 404
