"""Fail unless all that any ctc process may load can be loaded: `python -m ctc_cli.installation`.

The image's build runs this, since jobs and drawings import most libraries long after the service has started.
It needs Linux, and the `grib` and `remote` extras.
"""

import ast
import ctypes
import re
import subprocess
from collections.abc import Iterator
from importlib import import_module, metadata, resources
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PACKAGES = ("ctc_api", "ctc_cli", "ctc_client", "ctc_engine", "ctc_migrations", "ctc_store", "ctc_worker")
_SHARED_OBJECT = re.compile(r".*\.so(\.\d\w*)*")
_NEVER_LOADED = re.compile(r"(omp|tbb)pool\..*")
"""Numba's thread pools, which serve only kernels compiled with `parallel`. We have none."""


def dependencies() -> list[metadata.Distribution]:
    """All that those extras install, directly or not."""
    seen, waiting = set(), [("ctc", "grib"), ("ctc", "remote")]
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) in seen:
            continue
        seen.add((name, extra))
        for needed in map(Requirement, metadata.requires(name) or []):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                waiting += [(canonicalize_name(needed.name), its) for its in needed.extras or {""}]
    return [metadata.distribution(name) for name in sorted({name for name, _ in seen} - {"ctc"})]


def modules() -> set[str]:
    """Ours, all that they import anywhere, and each dependency, since a URL alone names some drivers."""
    found = set()
    for package in PACKAGES:
        folder = Path(str(resources.files(package)))
        for path in folder.rglob("*.py"):
            found.add(".".join(path.relative_to(folder.parent).with_suffix("").parts))
            found.update(_imports(path))
    for distribution in dependencies():
        paths = (path.parts for path in distribution.files or [])
        found.update(parts[0] for parts in paths if parts[1:] == ("__init__.py",))
    # Alembic's entry point runs the migrations as it is imported.
    return {name.removesuffix(".__init__") for name in found} - {"ctc_migrations.env"}


def _imports(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def system_libraries() -> set[str]:
    """What the dependencies link to and do not bring, even in parts that they load only on first use."""
    files = (path for distribution in dependencies() for path in distribution.files or [])
    shared = [path for path in files if _SHARED_OBJECT.fullmatch(path.name)]
    loaded = [str(path.locate()) for path in shared if not _NEVER_LOADED.fullmatch(path.name)]
    listing = subprocess.run(["ldd", *loaded], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"(\S+) => ", listing)) - {path.name for path in shared}


def check() -> None:
    for module in sorted(modules()):
        import_module(module)
    for library in sorted(system_libraries()):
        ctypes.CDLL(library)


if __name__ == "__main__":
    check()
