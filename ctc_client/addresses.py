"""From resources, ids and aliases to their paths under `/v1`."""

import re
from collections.abc import Mapping
from typing import Any

from ctc_client.errors import ServiceError

Resource = dict[str, Any]
"""As the server's JSON gives it."""
Reference = str | Mapping[str, Any]
"""A resource, its id, or a classification's alias."""

_KINDS = (
    "dataset",
    "classification",
    "evaluation",
    "assignment",
    "forecast",
    "composite",
    "impact",
    "projection",
    "lamb_grid",
    "reforecast",
    "job",
)
_COLLECTIONS = {rf"{kind}_[0-9a-f]{{16}}": f"{kind}s" for kind in _KINDS}
_COLLECTIONS |= {r"study_[0-9a-f]{16}": "studies", r"[0-9a-f]{64}": "files"}


def id_of(reference: Reference) -> str:
    return reference if isinstance(reference, str) else reference["id"]


def collection_of(reference: Reference) -> str:
    """What is no id is an alias."""
    matching = (name for pattern, name in _COLLECTIONS.items() if re.fullmatch(pattern, id_of(reference)))
    return next(matching, "classifications")


def of(reference: Reference, *parts: object) -> str:
    return path(collection_of(reference), id_of(reference), *parts)


def under(classification: Reference, *parts: object) -> str:
    return path("classifications", id_of(classification), *parts)


def path(*parts: object) -> str:
    """A part such as `..` is refused, as it would turn the withdrawal of a day into another deletion."""
    for part in parts:
        if not re.fullmatch(r"\w[\w.:-]*", str(part), re.ASCII):
            raise ServiceError("invalid_request", f"`{part}` is no id, alias, date or system.")
    return "/".join(map(str, parts))
