"""From compressed hourly files to the answer, through Python and the command, beside the best script."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import ctc_engine as ctc
from benchmarks import ingest, shortcut
from benchmarks.archive import Archive
from benchmarks.measure import alone, table, timed
from ctc_engine.workflows.warm import warm_up

_WORK = {
    "read": "Daily means",
    "kmeans": "k-means, 100 runs",
    "ward": "Ward",
    "study": "`method_comparison` without stability",
}


def run(archive: Archive) -> None:
    for path in archive.paths:
        path.read_bytes()  # So that neither side waits for the disk.
    theirs, ours = alone(_script, archive.paths)[0], alone(_product, archive.paths)[0]
    size = sum(path.stat().st_size for path in archive.paths)
    table(
        f"{archive.years} synthetic years of hourly maps, 181 by 281, {size / 1e9:.1f} GB as the CDS stores "
        "them. Seconds from the files. The command's include starting Python and writing the results.",
        ["To", "Script", "ctc", "Ratio", "Command"],
        (
            (
                work,
                theirs[name],
                ours[name],
                f"{theirs[name] / ours[name]:.1f}x",
                _command(name, archive.paths),
            )
            for name, work in _WORK.items()
        ),
    )


def _script(paths: list[Path]) -> dict[str, float]:
    values, reading = timed(ingest.daily_means, paths)
    seconds = shortcut.everything(values)[1]
    seconds["kmeans"] = min(seconds["kmeans"], seconds["faiss"])
    return {name: reading + seconds.get(name, 0) for name in _WORK}


def _product(paths: list[Path]) -> dict[str, float]:
    warm_up()
    field, reading = timed(ctc.read, paths)
    seconds = {
        name: timed(lambda name: ctc.fit(field, name, k=shortcut.K), name)[1] for name in ("kmeans", "ward")
    }
    seconds["study"] = timed(lambda: ctc.run_study(field, preset="method_comparison", stability=None))[1]
    return {name: reading + seconds.get(name, 0) for name in _WORK}


def _command(name: str, paths: list[Path]) -> float:
    with TemporaryDirectory() as out:
        written = ["--out", out, "--no-report"]
        words = {
            "read": ["inspect"],
            "study": ["study", "--preset", "method_comparison", "--set", "stability=null", *written],
        }.get(name, ["classify", "--method", name, "-k", str(shortcut.K), *written])
        command = [Path(sys.executable).with_name("ctc"), *words, *paths]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))[1]
