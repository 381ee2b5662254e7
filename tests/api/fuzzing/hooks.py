"""Loaded by schemathesis. It makes most requests name things that exist, so that they get past 404."""

import json
import random
from pathlib import Path

import schemathesis

KNOWN = json.loads(Path("known.json").read_text())
_chance = random.Random(KNOWN["seed"])


def _mostly():
    return _chance.random() < 0.85


def _some(fields):
    """Hardly any set of generated fields is valid as a whole."""
    return dict(_chance.sample(list(fields.items()), min(len(fields), _chance.choice([0, 1, 1, 1, 2, 3]))))


def _real(part, name=None):
    """With ids that exist, and with no address for the server to fetch."""
    if isinstance(part, dict):
        return {key: _real(inner, key) for key, inner in part.items() if key != "urls"}
    if isinstance(part, list):
        return [_real(inner, name) for inner in part]
    return _chance.choice(KNOWN["values"][name]) if name in KNOWN["values"] and part and _mostly() else part


@schemathesis.hook
def before_call(context, case, kwargs):
    shown = KNOWN["operations"][case.operation.label]
    for name, examples in shown["path"].items():
        # The events of a job that the run itself has posted might never end.
        if _mostly() or case.operation.path.endswith("/events"):
            case.path_parameters[name] = _chance.choice(examples)
    query = dict(case.query or {})
    case.query = _real(_some(query) | shown["query"] if _mostly() else query)
    if shown["waits"]:
        case.query["wait"] = 0
    if isinstance(case.body, dict | list):
        case.body = _real(case.body)
    if isinstance(case.body, dict) and shown["bodies"] and _mostly():
        case.body = _chance.choice(shown["bodies"]) | _some(case.body)
    if case.headers and _mostly():
        case.headers.pop("Idempotency-Key", None)
