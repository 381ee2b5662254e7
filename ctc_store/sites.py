"""Web addresses in the settings, spelt as browsers spell them."""

import re

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_ADDRESS = re.compile(
    r"(?i)(https?)://((?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::[0-9]+)?)((?:/\w[\w.~-]*)*)/?", re.ASCII
)
# Under one of these, a path that has lost its prefix could not be told from one that still has it.
_OUR_OWN = {"v1", "docs", "openapi.json", "static-offline-docs", "metrics", "healthz", "readyz"}
_OUR_OWN |= {"static", "new", "forms", "datasets", "classifications", "studies", "evaluations", "lamb_grids"}
_OUR_OWN |= {"assignments", "forecasts", "impacts", "projections"}


def origin(text: str) -> str:
    site, path = _parts(text)
    if path:
        raise ValueError(f"An origin has no path; give {site}")
    return site


def public_url(text: str) -> str:
    site, path = _parts(text)
    if path and path.split("/")[1] in _OUR_OWN:
        raise ValueError(f"ctc has a path of its own that starts as {path} does; choose another prefix")
    return site + path


def _parts(text: str) -> tuple[str, str]:
    if not (found := _ADDRESS.fullmatch(text)):
        raise ValueError("Give a whole address, such as https://example.org, with no `*`, user or query")
    scheme, host = found[1].lower(), found[2].lower()
    return f"{scheme}://{host.removesuffix(_DEFAULT_PORTS[scheme])}", found[3]
