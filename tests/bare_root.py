"""Run a commit's Dockerfile without Docker, in a Debian root like python:3.11-slim, and give it work.

    python -m tests.bare_root HEAD msl.nc msl.grib

Each file becomes a dataset, and the first is classified and reported. It takes root, debootstrap, and a
Python 3.11 with expat built in, as pyenv's has and Debian's has not. It is too slow for CI.
"""

import json
import os
import shlex
import shutil
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from tests.servers import ROOT
from tests.service import WARD, Service

# What the slim image adds to Debian's base: three packages, and the libraries that its Python links to.
PACKAGES = (
    "ca-certificates,netbase,tzdata,libbz2-1.0,libdb5.3t64,libffi8,libgdbm6t64,liblzma5,libncursesw6,"
    "libreadline8t64,libsqlite3-0,libssl3t64,libuuid1,zlib1g"
)
# Mounts and processes end with these namespaces, so the root can then be removed like any folder.
APART = ["unshare", "--mount", "--pid", "--fork"]
CERTIFICATES = "/etc/ssl/host.pem"


class Image:
    def __init__(self, root):
        self.root, self.user, self.folder, self.cmd = root, "root", "/", []
        self.env = [
            "PATH=/usr/local/bin:/usr/sbin:/usr/bin",
            "LANG=C.UTF-8",
            f"PIP_CERT={CERTIFICATES}",  # The host may reach its packages through a proxy.
        ]

    def inside(self, *command):
        accounts = (line.split(":") for line in (self.root / "etc/passwd").read_text().splitlines())
        _, _, uid, gid, _, home, _ = next(account for account in accounts if account[0] == self.user)
        place = [f"--root={self.root}", f"--wd={self.folder}", "--mount-proc", f"-S{uid}", f"-G{gid}"]
        return [*APART, *place, "/usr/bin/env", "-i", f"HOME={home}", *self.env, *command]

    def run(self, script):
        subprocess.run(self.inside("sh", "-c", script), check=True)

    def bootstrap(self):
        debootstrap = ["debootstrap", "--variant=minbase", f"--include={PACKAGES}", "trixie", self.root]
        subprocess.run([*APART, "--mount-proc", *debootstrap], check=True, stdout=subprocess.DEVNULL)
        python, local = Path(sys.base_prefix), self.root / "usr/local"
        unwanted = shutil.ignore_patterns("site-packages", "test", "__pycache__", "*.a")
        shutil.copytree(python / "lib", local / "lib", symlinks=True, ignore=unwanted, dirs_exist_ok=True)
        shutil.copy(python / "bin/python3.11", local / "bin/python")
        shutil.copy(ssl.get_default_verify_paths().cafile, f"{self.root}{CERTIFICATES}")
        (self.root / "etc/hosts").write_text("127.0.0.1 localhost\n")
        self.run("chmod 1777 /dev/shm && ldconfig && python -m ensurepip --default-pip")

    def build(self, commit):
        for line in git("show", f"{commit}:Dockerfile").decode().replace("\\\n", "").splitlines():
            if line and not line.startswith("#"):
                print(line, flush=True)
                self.step(line, commit)

    def step(self, line, commit):
        match line.split(maxsplit=1):
            case ["FROM", "python:3.11-slim"] | ["EXPOSE" | "VOLUME", _]:
                pass
            case ["ENV", pairs]:
                self.env += shlex.split(pairs)
            case ["USER", user]:
                self.user = user
            case ["WORKDIR", folder]:
                self.folder = folder
            case ["CMD", command]:
                self.cmd = json.loads(command)
            case ["RUN", script] if script.startswith("--mount=target="):
                mount, script = script.split(maxsplit=1)
                target = self.root / mount.removeprefix("--mount=target=/").split(",")[0]
                target.mkdir()
                subprocess.run(["tar", "-xC", target], input=context(commit), check=True)
                self.run(script)
                shutil.rmtree(target)
            case ["RUN", script]:
                self.run(script)
            case _:
                raise NotImplementedError(line)


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def context(commit):
    """An archive of what `.dockerignore` lets in."""
    rules = git("show", f"{commit}:.dockerignore").decode().split()
    return git("archive", commit, *(rule[1:] for rule in rules if rule.startswith("!")))


class Container(Service):
    def stop(self):
        """`unshare` passes on no signal."""
        for process in self.processes:
            if process.poll() is None:
                for child in psutil.Process(process.pid).children():
                    child.terminate()
        super().stop()


def exercise(image, folder, files):
    with Container(folder, image.inside("CTC_HOST=127.0.0.1", "CTC_PORT=0", *image.cmd)) as service:
        print("ready:", service.http.get(f"{service.url}/readyz").text, flush=True)
        datasets = []
        for file in files:
            datasets.append(service.compute("datasets", files=[service.upload(file.read_bytes(), file.name)]))
            print(f"read {file.name}", flush=True)
        classification = service.compute("classifications", dataset=datasets[0]["id"], method=WARD)
        report = service.http.get(f"classifications/{classification['id']}/report").raise_for_status()
        assert "data:image/png" in report.text
        print(f"classified {files[0].name}, and drew a report of {len(report.content):,} bytes")


if __name__ == "__main__":
    if len(sys.argv) < 3 or os.geteuid():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        image = Image(Path(scratch, "root"))
        image.bootstrap()
        image.build(sys.argv[1])
        exercise(image, Path(scratch), [Path(name) for name in sys.argv[2:]])
