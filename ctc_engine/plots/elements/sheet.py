"""A sheet of panels, laid out in inches, and its rendering.

Matplotlib's layout engines measure every artist several times, which takes seconds for many panels.
Sheets are about 11 inches wide, so their 10-point text is near 7 points across a journal's page.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from ctc_engine.errors import InputError

DPI = 200
_MARGIN = 1.2
_FALLBACK_FONTS = "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Micro Hei", "Arial Unicode MS"

Size = tuple[float, float]


def unavailable(why: str) -> InputError:
    return InputError("figure_not_available", why)


@contextmanager
def lettering() -> Iterator[None]:
    """Text made inside takes the Chinese, Japanese and Korean that its font lacks from an installed one."""
    installed = [name for name in _FALLBACK_FONTS if name in get_font_names()]
    with rc_context({"font.family": [*rcParams["font.family"], *installed]}):
        yield


def cells(count: int, columns: int) -> np.ndarray:
    """Places for panels in reading order: (across, down)."""
    return np.column_stack(np.divmod(np.arange(count), columns)[::-1])


def sheet(places: np.ndarray, panel: Size, gap: Size = (0.8, 0.9)) -> tuple[Figure, list[Axes]]:
    """A panel of this size at each place, which may lie between cells."""
    corners = _MARGIN + places * np.add(panel, gap)
    width, height = corners.max(axis=0) + panel + _MARGIN
    figure = Figure((width, height), dpi=DPI)
    FigureCanvasAgg(figure)
    panels = [
        figure.add_axes((x / width, 1 - (y + panel[1]) / height, panel[0] / width, panel[1] / height))
        for x, y in corners
    ]
    return figure, panels


def chart(axes: Axes, grid: str = "y") -> None:
    """Open the frame, and rule faint lines behind the data."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis=grid, color="0.9", linewidth=0.6)  # type: ignore[arg-type]


def title(axes: Axes, text: str, note: str = "", size: float = 10) -> None:
    """A panel's name, cut to the room that a note at the right leaves it."""
    room = inches(axes)[0] * 72 / (0.6 * size) - (len(note) + 1 if note else 0)
    # With `y` given, matplotlib does not measure the axes to place a title.
    axes.set_title(literal(text, max(int(room), 4)), loc="left", y=1, pad=4, fontsize=size)
    axes.set_title(note, loc="right", y=1, pad=4, fontsize=size, color="0.3")


def colour_bar(panels: Sequence[Axes], shading: ScalarMappable, label: str) -> None:
    """One scale, to the right of all the panels."""
    figure = panels[0].get_figure(root=True)
    assert figure
    width, height = figure.get_size_inches()
    boxes = np.array([axes.get_position().extents for axes in panels])
    bottom, (right, top) = boxes[:, 1].min(), boxes[:, 2:].max(axis=0)
    length = np.clip(top - bottom, 1.8 / height, 4 / height)
    bar = figure.add_axes((right + 0.2 / width, (top + bottom - length) / 2, 0.15 / width, length))
    figure.colorbar(shading, cax=bar, label=label)


def inches(axes: Axes) -> np.ndarray:
    return np.divide(axes.bbox.size, DPI)


def literal(text: str, limit: int = 40) -> str:
    """Users' words on one line, cut to a length, and escaped so that they are never read as mathtext."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    if len(text) > limit:
        # Labels in a study differ at their ends.
        tail = limit // 3
        text = f"{text[: limit - tail - 1]}…{text[-tail:]}"
    return text.replace("$", r"\$")


def render(figure: Figure, format: str, dpi: int = DPI) -> bytes:
    """As `png` or `svg`, cropped to what is drawn."""
    file = BytesIO()
    figure.set_dpi(dpi)  # So that text is measured once, for both the box and the drawing.
    # Passing the box saves the trial drawing that `bbox_inches="tight"` makes.
    box = figure.get_tightbbox().padded(0.1)
    metadata = {"Date": None} if format == "svg" else None
    figure.savefig(file, format=format, dpi=dpi, bbox_inches=box, metadata=metadata)
    return file.getvalue()
