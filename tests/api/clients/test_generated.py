import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.api.clients.programs import check, run

pytestmark = pytest.mark.xdist_group("desk")


def test_a_generated_python_client_uploads_classifies_and_reads(desk, tmp_path):
    if not (generator := shutil.which("openapi-python-client")):
        pytest.skip("no generator: `uv tool install openapi-python-client`")
    (tmp_path / "openapi.json").write_text(json.dumps(desk.document))
    (tmp_path / "unformatted.json").write_text('{"post_hooks": []}')
    options = "--path openapi.json --config unformatted.json --meta none --output-path made --fail-on-warning"
    run(tmp_path, generator, "generate", *options.split())
    shutil.copy(Path(__file__).with_name("generated.py"), tmp_path)
    check(desk, tmp_path, [sys.executable, "generated.py"], desk.ids["EVALUATION_ID"])
    assert (tmp_path / "composites.png").read_bytes().startswith(b"\x89PNG")
