"""A sheet of panels, laid out in inches, and its rendering.

Matplotlib's layout engines measure every artist several times, which takes seconds for many panels.
Sheets are about 11 inches wide, so their 10-point text is near 7 points across a journal's page.
"""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, offset_copy

from ctc_engine.plots.elements.style import chosen, is_set, lettering, unavailable

DPI = 200
_MARGIN = 1.2
_LEAST_PANEL, _NARROW, _LARGEST_SHEET = 0.9, 4, 60
"""Inches, where a style sets the layout."""
_CROPPING = {"bbox_inches", "pad_inches", "bbox_extra_artists"}
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},  # Harder packing is slower, and makes a map no smaller.
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}

Size = tuple[float, float]


class Sheet(Figure):
    """A figure that is saved cropped to what is drawn, and with the TrueType fonts that journals ask for."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with lettering(), rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            if self.get_layout_engine() or options.keys() & _CROPPING:
                options.setdefault("bbox_inches", "tight")
            else:  # Panels that are already in place need no trial drawing, which "tight" makes.
                options["bbox_inches"] = self.get_tightbbox().padded(rcParams["savefig.pad_inches"])
            super().savefig(*arguments, **options)


def is_narrow() -> bool:
    """Whether the style's `width` is that of a phone, or of one column of a journal."""
    return is_set("width") and chosen("width") <= _NARROW


def across(count: int, usual: int, narrow: int = 1) -> int:
    """How many of these panels stand in a row."""
    return min(chosen("columns") or (narrow if is_narrow() else usual), count)


def cells(count: int, columns: int) -> np.ndarray:
    """Places for panels in reading order: (across, down)."""
    return np.column_stack(np.divmod(np.arange(count), columns)[::-1])


def sheet(
    places: np.ndarray, panel: Size, gap: Size = (0.8, 0.9), *, rigid: bool = False
) -> tuple[Figure, list[Axes]]:
    """A panel at each place, which may lie between cells.

    The style's `width` stretches the panels, and scales `rigid` ones, which keep their shape.
    """
    if asked := chosen("width"):
        last = places[:, 0].max()
        each = (asked - last * gap[0]) / (last + 1)
        if each < _LEAST_PANEL:
            raise unavailable(f"A `width` of {asked:g} inches leaves the panels no room. Raise it.")
        panel = each, panel[1] * (each / panel[0] if rigid else 1)
    corners = _MARGIN + places * np.add(panel, gap)
    width, height = corners.max(axis=0) + panel + _MARGIN
    if height > _LARGEST_SHEET and (asked or is_set("columns")):
        raise unavailable(f"The figure would be {height:.0f} inches tall. Raise `columns`, or lower `width`.")
    figure = Sheet((width, height), dpi=DPI)
    FigureCanvasAgg(figure)
    panels = [
        figure.add_axes((x / width, 1 - (y + panel[1]) / height, panel[0] / width, panel[1] / height))
        for x, y in corners
    ]
    if chosen("letters") and len(panels) > 1:
        for number, axes in enumerate(panels):
            above = offset_copy(axes.transAxes, figure, y=4, units="points")
            axes.text(0, 1, f"({_letter(number)})", transform=above, weight="bold", gid="letter")
    return figure, panels


def _letter(number: int) -> str:
    """a to z, then aa, ab and on."""
    rounds, last = divmod(number, 26)
    return (_letter(rounds - 1) if rounds else "") + ascii_lowercase[last]


def chart(axes: Axes, grid: str = "y") -> None:
    """Open the frame, and rule faint lines behind the data."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis=grid, color="0.9", linewidth=0.6)  # type: ignore[arg-type]


def title(axes: Axes, text: str, note: str = "", size: float = 10, colour: str = "black") -> None:
    """A panel's name, after its letter, and cut to the room that a note at the right leaves it."""
    indent = 0.0
    for letter in axes.texts:
        if letter.get_gid() == "letter":
            letter.set_fontsize(size)
            indent = 0.68 * size * len(letter.get_text())
    points = inches(axes)[0] * 72
    room = (points - indent) / (0.6 * size) - (len(note) + 1 if note else 0)
    # With `y` given, matplotlib does not measure the axes to place a title.
    axes.set_title(
        literal(text, max(int(room), 6)),
        loc="left",
        x=indent / points,
        y=1,
        pad=4,
        fontsize=size,
        color=colour,
    )
    axes.set_title(note, loc="right", y=1, pad=4, fontsize=size, color="0.3")


def colour_bar(
    panels: Sequence[Axes],
    shading: ScalarMappable,
    label: str,
    ticks: np.ndarray | None = None,
    extend: str = "neither",
) -> None:
    """One scale, to the right of all the panels."""
    figure = panels[0].get_figure(root=True)
    assert figure
    width, height = figure.get_size_inches()
    boxes = np.array([axes.get_position().extents for axes in panels])
    bottom, (right, top) = boxes[:, 1].min(), boxes[:, 2:].max(axis=0)
    length = np.clip(top - bottom, (1.8 if ticks is None else 2.6) / height, 4 / height)
    bar = figure.add_axes((right + 0.2 / width, (top + bottom - length) / 2, 0.15 / width, length))
    scale = figure.colorbar(shading, cax=bar, label=label, extend=extend)
    if ticks is not None:
        scale.set_ticks(list(ticks), labels=_signed(ticks), size=9)


def colour_bar_above(
    panels: Sequence[Axes], shading: ScalarMappable, label: str, ticks: np.ndarray, extend: str
) -> None:
    """Where one at the side would take the panels' room. It is then read before a long sheet, too."""
    figure, box = panels[0].get_figure(root=True), Bbox.union([axes.get_position() for axes in panels])
    assert figure
    height = figure.get_figheight()
    bar = figure.add_axes((box.x0, box.y1 + 0.52 / height, box.width, 0.12 / height))
    scale = figure.colorbar(shading, cax=bar, orientation="horizontal", extend=extend)
    # Thinned alike from the middle outwards, as the bands are alike on both sides of white.
    band = 0.9 * inches(bar)[0] / len(ticks)
    step = ceil((0.07 * max(map(len, _signed(ticks))) + 0.04) / band)
    outward = np.abs(2 * np.arange(len(ticks)) - len(ticks) + 1) // 2
    ticks = ticks[outward % step == (0 if len(ticks) % 2 else step // 2)]
    scale.set_ticks(list(ticks), labels=_signed(ticks), size=8)
    bar.set_title(label, size=9, y=1, pad=4)


def _signed(ticks: np.ndarray) -> list[str]:
    return [f"{tick:g}".replace("-", "\N{MINUS SIGN}") for tick in ticks]


def heading(axes: Axes, text: str) -> None:
    """For a block of panels, above the title of its first."""
    axes.annotate(literal(text, 130), (0, 1), (0, 22), "axes fraction", "offset points", weight="bold")


def legend_below(
    panels: Sequence[Axes], handles: Sequence[Artist], names: Sequence[str], drop: float = 0.3
) -> None:
    """In as few even rows as fit the panels' width, so many inches under them."""
    figure, box = panels[0].get_figure(root=True), Bbox.union([axes.get_position() for axes in panels])
    assert figure
    labels = [literal(name, 34) for name in names]
    most = max(int(box.width * figure.get_figwidth() / (0.6 + 0.07 * max(map(len, labels)))), 1)
    figure.legend(
        handles,
        labels,
        ncols=ceil(len(labels) / ceil(len(labels) / most)),
        loc="upper center",
        bbox_to_anchor=(box.intervalx.mean(), box.y0 - drop / figure.get_figheight()),
        frameon=False,
        columnspacing=1,
    )


def inches(axes: Axes) -> np.ndarray:
    return np.divide(axes.bbox.size, DPI)


def units_of(units: str) -> str:
    return units.replace("degC", "°C")


def literal(text: str, limit: int = 40) -> str:
    """Users' words on one line, cut to a length, and escaped so that they are never read as mathtext."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    if len(text) > limit:
        # Labels in a study differ at their ends.
        tail = limit // 3
        text = f"{text[: limit - tail - 1]}…{text[-tail:]}"
    return text.replace("$", r"\$")


def render(figure: Figure, format: str, dpi: int = DPI) -> bytes:
    """As `png`, `svg` or `pdf`, cropped to what is drawn."""
    file = BytesIO()
    figure.savefig(file, format=format, dpi=dpi, **_SAVING[format])
    return file.getvalue()
