"""One day's own map, to set beside its type's."""

import numpy as np
from matplotlib.figure import Figure

from ctc_engine.classification import composites
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.plots.elements.maps import Atlas
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.types.scale import Scale


def day_map(classification: Classification, date: int, values: np.ndarray) -> Figure:
    """`values` are the main variable's on the classification's grid. The scale is that of the composites."""
    own, anomaly = composites.of_day(classification.model, classification.catalogue, date, values)
    if not np.isfinite(own).any():
        raise unavailable(f"The map of {dates.iso(date)} has no value in the classified area.")
    scale, atlas = Scale(classification.composites()), Atlas(classification.model.preparation.main.grid, 1)
    shading, (axes,) = scale.shading(shaded := scale.shaded(own, anomaly)), atlas.panels
    atlas.title(axes, dates.iso(date))
    atlas.shade(axes, shaded, shading)
    if len(lines := scale.lines(own)):
        atlas.contour(axes, own, lines)
    shading.bar(atlas.panels, scale.key("the day's map"))
    return atlas.figure
