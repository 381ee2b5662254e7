"""schemathesis over the whole API, against a server of its own that holds one of everything.

python -m tests.api.fuzzing.run --examples 200 [--jobs] [--only REGEX]
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp

from tests.desk import bearer, opened
from tests.servers import PATIENCE
from tests.service import BIN

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)


def known(desk, seed):
    """What `hooks` puts into requests."""
    ids, operations = desk.ids, {}
    members = desk.get(f"studies/{ids['STUDY_ID']}")["classifications"]
    for name, (method, path, operation) in desk.operations.items():
        required = [one for one in operation.get("parameters", ()) if one["required"]]
        choices = {
            one["name"]: one["schema"].get("enum") or [desk.with_ids(one["example"])] for one in required
        }
        if path.startswith("/v1/classifications/{id}"):
            choices["id"] += ["europe", "europe", members[0]]
        operations[f"{method} {path}"] = {
            "path": {one["name"]: choices[one["name"]] for one in required if one["in"] == "path"},
            "query": {one["name"]: choices[one["name"]][0] for one in required if one["in"] == "query"},
            "waits": any(one["name"] == "wait" for one in operation.get("parameters", ())),
            "bodies": desk.with_ids(list(desk.examples(name).values())),
        }
    files = [id for word, id in ids.items() if word.endswith("FILE_ID")]
    values = {
        **dict.fromkeys(["file", "files", "catalogue", "patterns"], files),
        **dict.fromkeys(["dataset", "datasets", "other_datasets"], (ids["DATASET_ID"],)),
        **dict.fromkeys(
            ["classification", "classifications", "match", "first", "second"], (*members, "europe")
        ),
        **dict.fromkeys(["system", "systems", "against"], ("ecmwf", "gefs")),
        "start": ["2014-01-01", "2025-12-31", "2026-02-01"],
        "end": ["2026-01-31", "2026-02-05", "2027-01-01"],
        "valid": ["2026-02-03"],
        "impact": [ids["IMPACT_ID"]],
        "paths": ["*.nc"],
    }
    return {"seed": seed, "operations": operations, "values": values}


def fuzz(folder, examples, seed=0, phases="examples,coverage,fuzzing", jobs=False, only=".", checks=CHECKS):
    """Whether all went well, and how many requests got each status."""
    with opened(folder, max_waiting_jobs=10**6, url_prefixes="", job_seconds=PATIENCE) as desk:
        (folder / "known.json").write_text(json.dumps(known(desk, seed)))
        if not jobs:
            desk.commands = [["ctc", "serve", "--no-worker"]]
        desk.restart()
        desk.http.headers.update(bearer(desk.key))
        command = [
            *(BIN / "schemathesis", "run", f"{desk.url}/openapi.json", "--url", desk.url),
            *("--header", f"Authorization: Bearer {desk.key}", "--checks", ",".join(checks)),
            *(
                "--phases",
                phases,
                "--max-examples",
                str(examples),
                "--seed",
                str(seed),
                "--continue-on-failure",
            ),
            *("--generation-database", "none", "--suppress-health-check", "all", "--no-shrink"),
            *("--request-timeout", str(PATIENCE), "--max-redirects", "0"),
            *("--include-path-regex", only),
        ]
        hooked = os.environ | {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("hooks.py"))}
        # Changes and deletions come last, so that the others find what they name.
        faults = sum(
            subprocess.run([*command, "--include-method-regex", methods], cwd=folder, env=hooked).returncode
            for methods in ("GET", "POST|PUT|PATCH", "DELETE")
            if any(
                method in methods and re.search(only, path) for method, path, _ in desk.operations.values()
            )
        )
    lines = [json.loads(line) for line in desk.log.read_text().splitlines() if line.startswith("{")]
    errors = Counter(line.get("exception", line["message"]) for line in lines if line["level"] == "ERROR")
    print(*errors, sep="\n\n")
    asked = (line for line in lines if "status" in line and line.get("path") != "/openapi.json")
    return not (faults or errors), Counter(line["status"] for line in asked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=200, help="for each operation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--phases", default="examples,coverage,fuzzing")
    parser.add_argument("--jobs", action="store_true", help="let a worker run accepted jobs meanwhile")
    parser.add_argument("--only", default=".", help="a pattern of paths")
    print(f"The server's log is in {(folder := mkdtemp(prefix='ctc-fuzz-'))}", flush=True)
    passed, statuses = fuzz(Path(folder), **vars(parser.parse_args()))
    past = 1 - (statuses[404] + statuses[422]) / statuses.total()
    print(f"{statuses.total():,} requests, {past:.0%} past 404 and 422: {dict(sorted(statuses.items()))}")
    sys.exit(not passed)
