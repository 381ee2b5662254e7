import csv
import hashlib
import json

import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_cli.push import push
from ctc_client import Client
from tests.operation import WEATHER, fit
from tests.servers import free_port
from tests.service import Service


@pytest.fixture
def shell(tmp_path):
    WEATHER.to_netcdf(tmp_path / "msl.nc")
    return Service(tmp_path)


@pytest.mark.only("embedded")
def test_the_command_python_and_http_give_one_catalogue(service, shell):
    region = {"south": 35, "north": 60, "west": -30, "east": 10}
    spec = {"selection": {"months": [1, 2, 3]}, "preprocessing": {"anomaly": "none"}, "seed": 4}
    options = (
        "-k 5 --region 35,60,-30,10 --months 1,2,3 --seed 4 --set preprocessing.anomaly=none --no-report"
    )
    (shell.folder / "out").mkdir()
    (own := shell.folder / "out/report.html").write_text("The user's own")
    result = shell.run(["ctc", "classify", "msl.nc", "--out", "out", *options.split()])
    assert (result.returncode, own.exists()) == (0, True), result.stderr

    upload = service.upload((shell.folder / "msl.nc").read_bytes())
    dataset = service.compute("datasets", files=[upload], region=region)["id"]
    id = service.compute("classifications", dataset=dataset, method={"name": "kmeans", "k": 5}, **spec)["id"]
    written = shell.folder / "out/catalogue.csv"
    assert written.read_text() == service.http.get(f"classifications/{id}/catalogue?format=csv").text
    in_python = ctc.fit(ctc.read(WEATHER, region=region), "kmeans", k=5, **spec).catalogue
    assert (
        pd.read_csv(written)[["type", "distance"]].values.tolist()
        == in_python[["type", "distance"]].values.tolist()
    )


def test_a_study_writes_each_member_and_the_tables_whatever_its_labels(shell):
    methods = json.dumps([{"name": "ward", "k": [3, 4], "label": "=../[red]"}])
    out = shell.folder / "out"
    options = "--out", "out", "--set", f"methods={methods}", "--no-report"
    result = shell.run(["ctc", "study", "msl.nc", *options])
    assert "=../[red] k=4" in result.stdout, result.stderr
    assert (
        pd.read_csv(out / "catalogue.csv")["02-red-k-4"].tolist()
        == ctc.load(out / "02-red-k-4/model.nc").catalogue.type.tolist()
    )
    assert next(csv.DictReader((out / "metrics.csv").read_text().splitlines()))["label"] == "'=../[red] k=3"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("classify msl.nc --out out --method pct -k 5", "k must be even"),
        ("classify none.nc --out out -k 5", "No file is called none.nc"),
        ("classify msl.nc -k 5", "--out"),
        ("inspect msl.nc --region 1,2", "south,north,west,east"),
        ("push msl.nc --to x --as final --timeout 0 --url http://127.0.0.1:{closed}", "did not answer"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(shell, command, cause):
    result = shell.run(["ctc", *command.format(closed=free_port()).split()])
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert result.returncode


@pytest.mark.only("embedded")
def test_push_publishes_days_can_be_repeated_and_fails_with_the_jobs_cause(service, shell):
    id = fit(service)
    command = ["ctc", "push", "new.nc", "--to", id, "--as", "provisional", "--url", service.url]
    WEATHER[-2:].to_netcdf(shell.folder / "new.nc")
    first, second = shell.run(command), shell.run(command)
    latest = service.get(f"classifications/{id}/catalogue/latest")
    assert first.stdout == second.stdout
    assert first.stdout.splitlines()[-1].startswith(f"{latest['date']} {latest['type']} provisional")
    sent = hashlib.sha256((shell.folder / "new.nc").read_bytes()).hexdigest()
    assert service.http.get(f"files/{sent}").status_code == 404

    (WEATHER[-2:] / 100).assign_attrs(units="Pa").to_netcdf(shell.folder / "new.nc")
    failed = shell.run(command)
    assert failed.returncode == 1
    assert "failed: new.nc" in failed.stderr

    page, notice = f"{service.url}/classifications/{id}", "The update of the days posted at"
    assert notice in service.http.get(page).text
    WEATHER[-2:].to_netcdf(shell.folder / "new.nc")
    shell.run(command).check_returncode()
    assert notice not in service.http.get(page).text


@pytest.mark.only("embedded")
def test_push_sends_a_file_again_that_someone_has_just_deleted(service, tmp_path, capsys):
    class Raced(Client):
        raced = False

        def upload(self, path, holder):
            id = super().upload(path, holder=holder)
            if not self.raced:
                self.raced = True
                self.delete(id)
            return id

    WEATHER[-3:-2].to_netcdf(tmp_path / "day.nc")
    client = Raced(service.url, service.env.get("CTC_API_KEY"), timeout=60)
    push(client, [tmp_path / "day.nc"], fit(service), "final", {})
    assert capsys.readouterr().out.startswith("2002-02-22")
