"""schemathesis, against a real server with a key. CTC_TEST_FUZZ_EXAMPLES makes it look for longer."""

import json
import os
import subprocess

from tests.servers import PATIENCE
from tests.service import BIN, WARD, Service

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "ignored_auth",
)


def test_generated_requests_find_no_fault_and_no_breach_of_the_document(tmp_path, record):
    with Service(tmp_path, ["ctc", "serve"]) as service:
        file = service.upload(record.read_bytes())
        dataset = service.submit("datasets", files=[file])["id"]
        study = service.compute("studies", dataset=dataset, methods=[WARD | {"k": [3, 4]}])
    # No worker from here on, so that generated jobs cost nothing.
    with Service(tmp_path, ["ctc", "serve", "--no-worker"]) as service:
        key = service.run(["ctc", "keys", "create", "fuzz", "--scope", "write"]).stdout.strip()
        (tmp_path / "schemathesis.toml").write_text(
            f"""
            [parameters]
            "query.wait" = 0
            [[operations]]
            include-path-regex = "^/v1/classifications/.id./(catalogue|types|[a-z]+$)"
            parameters = {{ "path.id" = "{study["classifications"][0]}" }}
            [[operations]]
            include-name = "GET /v1/evaluations/{{id}}"
            parameters = {{ "path.id" = "{study["evaluation"]}" }}
            [[operations]]
            include-name = ["POST /v1/classifications", "POST /v1/studies"]
            parameters = {{ "body.dataset" = "{dataset}", "body.other_datasets" = [] }}
            """
        )
        examples = os.environ.get("CTC_TEST_FUZZ_EXAMPLES", "5")
        command = [
            *(BIN / "schemathesis", "run", f"{service.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {key}", "--checks", ",".join(CHECKS)),
            *("--phases", "fuzzing", "--max-examples", examples),
            *("--seed", "0", "--generation-database", "none", "--suppress-health-check", "all"),
            # With no worker, an event stream would never end.
            *("--exclude-path-regex", "/events$", "--no-shrink", "--request-timeout", str(PATIENCE)),
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
        print(result.stdout, result.stderr)
        assert result.returncode == 0
        lines = [json.loads(line) for line in service.log.read_text().splitlines() if line.startswith("{")]
        assert {200, 201, 404, 422} <= {line.get("status") for line in lines}
