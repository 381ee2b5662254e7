"""Files, numbers and days, as notes and refusals name them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ctc_engine.data import dates
from ctc_engine.text.display import counted

_MOST_RANGES = 50


def once_each(by_file: Sequence[tuple[str, Iterable[str]]]) -> Iterator[str]:
    """Each note once, naming the files if it does not hold for all."""
    files: dict[str, set[str]] = {}
    for file, notes in by_file:
        for note in notes:
            files.setdefault(note, set()).add(file)
    everyone = {file for file, _ in by_file}
    for note, names in files.items():
        yield f"{note}." if names == everyone else f"{note} ({naming(names)})."


def naming(files: set[str]) -> str:
    first, *others = sorted(files)
    return f"{first} and {counted(len(others), 'other file')}" if others else first


def numbers(found: set[int]) -> str:
    first, last = min(found), max(found)
    return f"{first} to {last}" if 2 < len(found) == last - first + 1 else ", ".join(map(str, sorted(found)))


def ranges(found: np.ndarray, span: np.ndarray) -> str:
    runs = np.split(found, np.flatnonzero(np.diff(np.searchsorted(span, found)) > 1) + 1)
    shown = [" to ".join(map(dates.iso, sorted({run[0], run[-1]}))) for run in runs[:_MOST_RANGES]]
    rest = sum(map(len, runs[_MOST_RANGES:]))
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")
