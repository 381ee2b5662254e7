"""The domain, and the boxes of surface weather (China's Figure 1)."""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from ctc_engine.classification.classification import Classification
from ctc_engine.plots.elements.basemap import Basemap
from ctc_engine.plots.elements.colours import distinct
from ctc_engine.plots.elements.sheet import cells, literal, sheet
from ctc_engine.specs.base import Region
from ctc_engine.specs.evaluation import Result


def region(results: list[Result], classifications: dict[str, Classification]) -> Figure:
    boxes: dict[Region, dict[str, None]] = defaultdict(dict)
    for one in classifications.values():
        grid = one.model.preparation.main.grid
        box = grid.extent.model_copy(update={"east": grid.extent.west + 360} if grid.is_cyclic else {})
        boxes[box][f"domain ({len(grid.lat)} by {len(grid.lon)} points)"] = None
    for surface in results[0].separability:
        if surface.extent:
            boxes[surface.extent][surface.quantity.replace("_", " ")] = None

    # Each box is drawn at the turn of the globe that brings it nearest to the first.
    middles = np.array([box.west + box.width / 2 for box in boxes])
    middles = middles[0] + (middles - middles[0] + 180) % 360 - 180
    halves = np.array([box.width / 2 for box in boxes])
    west, east = (middles - halves).min(), (middles + halves).max()
    south, north = min(box.south for box in boxes), max(box.north for box in boxes)
    margin = np.clip(0.15 * (east - west), 4, 10)
    west, east = west - margin, min(east + margin, west - margin + 360)
    if east - west > 350:
        west, east = middles[0] - 180, middles[0] + 180
    basemap = Basemap.of(west, east, max(south - margin, -90), min(north + margin, 90))

    figure, (axes,) = sheet(cells(1, 1), basemap.size(7, 5), rigid=True)
    basemap.draw(axes)
    drawn = []
    for number, (box, left) in enumerate(zip(boxes, middles - halves, strict=True)):
        colour = tuple(distinct(len(boxes))[number])
        outline = Polygon(basemap.outline(left, left + box.width, box.south, box.north), zorder=2)
        outline.set(
            edgecolor=colour, facecolor=(*colour, 0.1), linewidth=2, linestyle="--" if number else "-"
        )
        drawn.append(axes.add_patch(outline))
        if not box.width and box.north == box.south:
            axes.plot(*basemap.project(left, box.south), "o", color=colour)
    labels = [literal(f"{', '.join(names).capitalize()}: {box}", 110) for box, names in boxes.items()]
    figure.legend(
        drawn, labels, loc="upper center", bbox_to_anchor=(0.5, 0.85 / figure.get_figheight()), frameon=False
    )
    return figure
