"""Naming the rows, columns and bars of a panel without crowding."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.plots.elements.sheet import inches, literal
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.text.months import MONTHS
from ctc_engine.text.type_titles import title

_SIZE = 9
_LINE, _LETTER = 0.145, 0.08
"""Inches that a line and a letter take."""


def type_names(classification: Classification) -> list[str]:
    return list(map(numbered, classification.types))


def numbered(info: TypeInfo) -> str:
    return title(info.type, info.name)


def numbers(k: int) -> list[str]:
    return [str(number) for number in range(1, k + 1)]


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Rows at 0, 1, 2 and on, from the top. Only every nth is named if they are too close."""
    step = ceil(len(names) * _LINE / inches(axes)[1])
    axes.set_yticks(range(0, len(names), step), [literal(name) for name in names[::step]], fontsize=_SIZE)
    axes.set_ylim(len(names) - 0.5, -0.5)


def name_columns(axes: Axes, names: Sequence[str]) -> None:
    """Columns at 0, 1, 2 and on. Short names thin out to fit, and long ones stand on end."""
    room, longest = inches(axes)[0] / len(names), max(map(len, names))
    width = longest * _LETTER + 0.03
    on_end = longest > 3 and width > room
    step = ceil((_LINE if on_end else width) / room)
    labels = [literal(name) for name in names[::step]]
    axes.set_xticks(range(0, len(names), step), labels, fontsize=_SIZE, rotation=90 * on_end)
    axes.set_xlim(-0.5, len(names) - 0.5)


def name_days(axes: Axes, days: np.ndarray) -> None:
    """Consecutive dates at 0, 1, 2 and on, in any calendar. They are named by day, month or year, as fits."""
    room, months, years = inches(axes)[0] / 0.62, dates.months(days), dates.years(days)
    if len(days) <= max(10 * room, 95):
        # A name at the very end would run into the next panel's first.
        places = np.arange(0, ceil(len(days) * (1 - 0.4 / room)), ceil(len(days) / room))
        labels = [f"{days[place] % 100} {MONTHS[months[place] - 1]}" for place in places]
    else:
        step = next((step for step in (1, 2, 3, 6, 12, 24) if len(days) / 30 <= step * room), 60)
        places = np.flatnonzero((days % 100 == 1) & ((12 * years + months - 1) % step == 0))
        labels = [str(years[at]) if months[at] == 1 else MONTHS[months[at] - 1] for at in places]
    axes.set_xticks(places, labels, fontsize=_SIZE)
    axes.set_xlim(-0.5, len(days) - 0.5)
