import socket

import pytest

from tests.servers import free_port
from tests.service import Service


def test_help_imports_nothing_heavy(tmp_path):
    service = Service(tmp_path)
    service.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = service.run(["ctc", "--help"])
    assert "serve" in result.stdout
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pydantic", "sqlalchemy", "fastapi", "celery"}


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
