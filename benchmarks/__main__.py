"""Time ctc beside its baselines, and print Markdown tables. Use a machine that is doing nothing else."""

import argparse
import os
import platform
from pathlib import Path
from tempfile import gettempdir

from benchmarks import (
    climate,
    crowd,
    ensemble,
    figures,
    impacts,
    ingest,
    interfaces,
    lamb,
    large,
    long,
    members,
    methods,
    mixtures,
    over_http,
    ranks,
    reads,
    regimes,
    rough,
    skill,
    small,
    whole_way,
    years_of_runs,
)
from benchmarks.archive import Archive
from benchmarks.record import Record


def main() -> None:
    def files() -> list[Path]:
        return given.files or [one.path for one in Record(given.folder, 1, 2.5).made().sources]

    suites = {
        "whole_way": lambda: whole_way.run(Archive(given.folder, 10, seed=given.seed).made()),
        "large": lambda: large.run(record.made()),
        "regimes": lambda: regimes.run(record.made()),
        "hourly": lambda: ingest.hourly(given.folder, given.seed),
        "ingest": lambda: ingest.daily(record.made()),
        "ensemble": lambda: ensemble.run(given.folder),
        "members": lambda: members.run(given.folder),
        "rough": lambda: rough.run(medium.made()),
        "rough_large": lambda: rough.run(record.made(), ["2% noise", "wind"]),
        "many_types": lambda: methods.many_types(files()[0], medium.made()),
        "http": lambda: over_http.run(Record(given.folder, 11, 2.5).made(), record.made()),
        "mixtures": lambda: mixtures.run(medium.made()),
        "small": lambda: small.run(files()),
        "methods": lambda: methods.run(files()[0], record.made()),
        "classic": lambda: methods.classic(record.made()),
        "interfaces": lambda: interfaces.run(
            *(Record(given.folder, *size, given.seed + 5).made() for size in [(17, 1.5), (25, 0.4)])
        ),
        "ranks": lambda: ranks.run(Record(given.folder, 11, 2.5).made(), medium.made()),
        "impacts": lambda: impacts.run(Record(given.folder, 11, 2.5).made(), medium.made(), record.made()),
        "lamb": lambda: lamb.run(medium.made(), record.made()),
        "figures": figures.run,
        "climate": lambda: climate.run(
            *(Record(given.folder, *size).made() for size in [(16, 2.5), (30, 0.7)])
        ),
        "reads": reads.run,
        "years_of_runs": years_of_runs.run,
        "crowd": crowd.run,
        "skill": skill.run,
        "long": lambda: long.run(Record(given.folder, years=310, step=1.03).made()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)}; by default all")
    parser.add_argument(
        "--folder", type=Path, default=Path(gettempdir(), "ctc-benchmarks"), help="for records"
    )
    parser.add_argument("--years", type=int, default=31, help="of the large record")
    parser.add_argument("--step", type=float, default=0.25, help="its grid step in degrees")
    parser.add_argument("--seed", type=int, default=0, help="its seed")
    parser.add_argument("--files", type=Path, nargs="+", help="real daily files for `small` and `methods`")
    given = parser.parse_args()
    record = Record(given.folder, given.years, given.step, given.seed)
    medium = Record(given.folder, 10, 0.5, given.seed)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in given.suites or suites:
        suites[name]()


if __name__ == "__main__":
    main()
