"""Turns FastAPI's OpenAPI document into one from which working clients can be generated."""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from ctc_api import examples, problems
from ctc_api.access import auth
from ctc_api.downloads import MEDIA_TYPES

Json = dict[str, Any]


def complete(original: Json) -> Json:
    document = deepcopy(original)
    paths, schemas = document["paths"], document["components"]["schemas"]
    document["paths"] = dict(pair for path in paths for pair in _by_format(path, paths[path]))
    bodies = []
    for path, operations in document["paths"].items():
        for operation in operations.values():
            examples.add_to(path, operation)
            _describe_files(operation)
            bodies.append(operation.get("requestBody"))
    for name in set(_named_in(bodies, schemas)):
        _free_defaults(schemas[name])
    schemas["Problem"] = problems.Problem.model_json_schema()
    return auth.describe(document)


def _by_format(path: str, operations: Json) -> Iterator[tuple[str, Json]]:
    """A generated client reads one media type for each operation, so each `format` gets a path of its own."""
    yield path, operations
    get = operations.get("get", {})
    for parameter in list(get.get("parameters", ())):
        if (parameter["in"], parameter["name"]) == ("query", "format"):
            get["parameters"].remove(parameter)
            for ending in parameter["schema"]["enum"]:
                if ending != "json":
                    yield f"{path}.{ending}", {"get": _as_file(get, ending)}


def _as_file(get: Json, ending: str) -> Json:
    operation = deepcopy(get)
    operation["operationId"] += f"_{ending}"
    operation["summary"] += f" as {ending.upper()}"
    operation["responses"]["200"]["content"] = {MEDIA_TYPES[ending]: {}}
    return operation


def _describe_files(operation: Json) -> None:
    content = operation["responses"].get("200", {}).get("content", {})
    if "text/event-stream" in content:  # Some tools hold each event to this schema, and some the whole text.
        content["text/event-stream"]["schema"] = {"description": "Server-sent events."}
    elif any(media_type.startswith("text/") for media_type in content):
        for described in content.values():
            described.setdefault("schema", {"type": "string"})
    elif content and "application/json" not in content:
        # Generators know no other name for bytes.
        for media_type in *content, "application/octet-stream":
            content[media_type] = {"schema": {"type": "string", "format": "binary"}}


def _named_in(part: Any, schemas: Json) -> Iterator[str]:
    """The schemas that it refers to, at any depth."""
    if isinstance(part, dict):
        if name := part.get("$ref", "").rpartition("/")[2]:
            yield name
            yield from _named_in(schemas[name], schemas)
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _named_in(inner, schemas)


def _free_defaults(schema: Json) -> None:
    """Put a request's defaults into words.

    Given a `default`, openapi-typescript demands the field, and other generators send today's value for good.
    """
    for name, field in schema.get("properties", {}).items():
        if "default" not in field:
            continue
        default = field.pop("default")
        if "const" in field:  # It tells the members of a union apart.
            schema["required"] = [name, *schema.get("required", ())]
        elif "$ref" not in field or not isinstance(default, dict):
            field["description"] = f"{field.get('description', '')} Default: `{json.dumps(default)}`.".strip()
