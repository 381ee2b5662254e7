import socket

import pytest

from tests.operation import WEATHER
from tests.servers import free_port
from tests.service import Service


@pytest.mark.parametrize(
    ("command", "printed", "needless"),
    [
        ("--help", "serve", "numpy pydantic"),
        ("inspect msl.nc", "sea_level_pressure", "pandas xarray scipy numba"),
        ("classify msl.nc -k 3 --out out --no-report", "3 types", "matplotlib scipy.stats scipy.optimize"),
    ],
)
def test_a_command_imports_nothing_heavy_that_it_does_not_need(tmp_path, command, printed, needless):
    WEATHER.to_netcdf(tmp_path / "msl.nc")
    service = Service(tmp_path)
    service.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = service.run(["ctc", *command.split()])
    result.check_returncode()
    assert printed in result.stdout
    names = [line.split("|")[-1].strip().split(".") for line in result.stderr.splitlines()]
    imported = {".".join(name[:depth]) for name in names for depth in (1, 2)}
    assert "typer" in imported
    assert not imported & {*needless.split(), "sqlalchemy", "fastapi", "celery"}


@pytest.mark.parametrize(
    ("command", "settings", "named"),
    [
        ("worker", {}, "ctc migrate"),
        ("migrate", {"lease_seconds": "soon"}, "CTC_LEASE_SECONDS"),
        ("migrate", {"database_url": "postgresql+psycopg://ctc@127.0.0.1:{closed}/ctc"}, "CTC_DATABASE_URL"),
        ("serve", {"port": "{taken}"}, "--port"),
    ],
)
def test_a_bad_setup_is_one_line_with_the_remedy(tmp_path, command, settings, named):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ports = {"taken": listener.getsockname()[1], "closed": free_port()}
        service = Service(tmp_path, **{name: value.format(**ports) for name, value in settings.items()})
        result = service.run(["ctc", command])
    (line,) = result.stderr.splitlines()
    assert named in line
    assert result.returncode == 1
