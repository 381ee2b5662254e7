"""The deployed `service` fixture runs the compose file's commands. These tests hold the rest of the file."""

import json
import os
import shutil
import subprocess
from functools import partial

import pytest

from ctc_store.settings import Settings
from tests.servers import COMPOSE, ROOT, eventually

run = partial(subprocess.run, cwd=ROOT, capture_output=True, text=True)


def config(**environment):
    for compose in ["docker", "compose"], ["docker-compose"]:
        if shutil.which(compose[0]) and run([*compose, "version"]).returncode == 0:
            command = [*compose, "--env-file", os.devnull, "config", "--format", "json"]
            return run(command, env=os.environ | environment)
    pytest.skip("Docker Compose is not installed")


def test_compose_accepts_the_file_and_publishes_only_the_api_on_loopback():
    result = config(POSTGRES_PASSWORD="chosen")
    assert result.returncode == 0, result.stderr
    services = json.loads(result.stdout)["services"]
    published = [(name, port["host_ip"]) for name in services for port in services[name].get("ports", [])]
    assert published == [("api", "127.0.0.1")]
    settings = {name[4:].lower() for name in services["worker"]["environment"] if name.startswith("CTC_")}
    assert {"database_url", "broker_url"} <= settings <= Settings.model_fields.keys()


def test_there_is_no_default_password():
    result = config(POSTGRES_PASSWORD="")
    assert result.returncode != 0
    assert "POSTGRES_PASSWORD" in result.stderr


def test_the_apis_health_check_passes_while_it_serves(idle):
    result = idle.run(COMPOSE["api"]["healthcheck"]["test"][1:])
    assert result.returncode == 0, result.stderr


@pytest.mark.only("deployed")
def test_the_workers_health_check_passes_only_with_live_slots(service, idle):
    check = COMPOSE["worker"]["healthcheck"]["test"][1:]
    eventually(lambda: service.run(check).returncode == 0)
    assert "0 of this host's 1 training slots" in idle.run(check).stderr
