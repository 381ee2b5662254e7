"""Run a command in this project's environment, which is first made or updated if need be.

python3 run.py ctc serve --demo
python3 run.py pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / "bin"


def install() -> None:
    import tomllib  # New in Python 3.11, so it comes after the check of the version.

    project = (ROOT / "pyproject.toml").read_text()
    pins = hashlib.sha256((project + (ROOT / "constraints.txt").read_text()).encode()).hexdigest()
    stamp = VENV / "installed-pins"
    if stamp.exists() and stamp.read_text() == pins:
        return
    print(f"Installing ctc into {VENV}. The first time takes a few minutes.", file=sys.stderr)
    if not (BIN / "pip").exists():
        venv.create(VENV, with_pip=True, symlinks=True)
    extras = ",".join(tomllib.loads(project)["project"]["optional-dependencies"])
    pip = [str(BIN / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", f".[{extras}]"], cwd=ROOT):
        sys.exit("The installation failed. Pip's message is above.")
    stamp.write_text(pins)


def main(command: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ctc needs Python 3.11 or newer.")
    if not command:
        sys.exit(__doc__)
    install()
    os.environ.update(VIRTUAL_ENV=str(VENV), PATH=f"{BIN}{os.pathsep}{os.environ.get('PATH', os.defpath)}")
    try:
        os.execvp(command[0], command)
    except FileNotFoundError:
        sys.exit(f"There is no command {command[0]!r}.")


if __name__ == "__main__":
    main(sys.argv[1:])
