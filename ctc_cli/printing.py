"""Results for a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress
from rich.table import Table

from ctc_engine import progress
from ctc_engine.specs.dataset import DatasetReport
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.text.display import counted


@contextmanager
def progress_bar() -> Iterator[None]:
    """Follow the engine's work, where there is a terminal to show it on."""
    errors = Console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("starting", total=1)
        with progress.listen(lambda done, stage: bar.update(task, completed=done, description=escape(stage))):
            yield


def notes(lines: Iterable[str]) -> None:
    for line in lines:
        print(f"- {line}")


def dataset(report: DatasetReport) -> None:
    for name, value in report:
        if name != "notes" and value is not None:
            print(f"{name.replace('_', ' '):14}{value}")
    notes(report.notes)


def types(found: Iterable[Mapping[str, Any]], summary: Mapping[str, Any]) -> None:
    rows = (
        [one["type"], one["name"], one["days"], f"{one['frequency']:.1%}", one["character"]] for one in found
    )
    _table(["Type", "Name", "Days", "Frequency", "Character"], rows)
    days = counted(summary["days"], "day")
    print(f"{summary['k']} types explain {summary['ev']:.0%} of the variance of {days}.")


def evaluation(found: Evaluation) -> None:
    if found.conclusions:
        print(f"\n{found.conclusions}")
    names = "ev", "edr", "pcr", "wsd"
    figures = [(one.label, one.k, [getattr(one.metrics, name) for name in names]) for one in found.results]
    figures += [
        ("Chance, mean", one.k, [getattr(one.criteria.get(name), "mean", None) for name in names])
        for one in found.chance
    ]
    rows = ([label, k, *(value and f"{value:.4f}" for value in values)] for label, k, values in figures)
    _table(["Classification", "Types", "EV", "EDR", "PCR", "WSD"], rows)
    scores = [
        [one.label, surface.dataset, None if (ev := surface.explained_variance) is None else f"{ev:.4f}"]
        for one in found.results
        for surface in one.separability
    ]
    if scores:
        _table(["Classification", "Surface", "Explained variance"], scores)


def _table(head: list[str], rows: Iterable[list[Any]]) -> None:
    table = Table(*head, box=box.SIMPLE)
    for row in rows:
        table.add_row(*("" if cell is None else str(cell) for cell in row))
    Console(markup=False, highlight=False).print(table)
