"""What is shown of a result, and in which order. Its report and its page both follow the outline."""

from typing import NamedTuple

from ctc_engine.text.cells import Table

BRACKETS = 'Figures in brackets are 95% intervals. "Significant" holds the false discovery rate at 5%.'


class Plot(NamedTuple):
    name: str
    caption: str
    label: str | None = None
    """The model that it shows alone."""


class Composites(NamedTuple):
    """The classification's own maps."""

    label: str = ""


Part = Plot | Composites | Table
Draft = dict[str, list[Part | None]]


class Outline(NamedTuple):
    findings: list[str]
    notes: list[str]
    sections: dict[str, list[Part]]
    methods: dict[str, str]


def filled(sections: Draft) -> dict[str, list[Part]]:
    """Without what does not apply, tables without rows, and headings with nothing under them."""
    kept = {
        heading: [part for part in parts if part and (not isinstance(part, Table) or part.rows)]
        for heading, parts in sections.items()
    }
    return {heading: parts for heading, parts in kept.items() if parts}
