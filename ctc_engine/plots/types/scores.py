"""Correlations between rotated score maps (China's Figure 3)."""

from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.methods.protocol import Rule
from ctc_engine.plots.elements.matrix import matrix, scale
from ctc_engine.plots.elements.sheet import across, cells, colour_bar, sheet, title
from ctc_engine.plots.elements.style import unavailable


def correlations(labelled: list[tuple[str, Classification]]) -> Figure:
    """A rotation that several share, as PCT and its hybrid do, is drawn once."""
    rotations: dict[bytes, tuple[str, Rule]] = {}
    for label, one in labelled:
        if {"scores", "variance"} <= (rule := one.model.rule).keys():
            rotations.setdefault(rule["variance"].round(9).tobytes(), (label, rule))
    if not rotations:
        raise unavailable("Only methods with rotated components, such as `pct`, have score correlations.")
    shown = list(rotations.values())
    side = min(max(3.4, 0.4 * max(len(rule["scores"]) for _, rule in shown)), 8)
    figure, panels = sheet(cells(len(shown), across(len(shown), 2)), (side, side), (1.3, 0.9), rigid=True)
    shading = scale(-1, 1)
    for axes, (label, rule) in zip(panels, shown, strict=True):
        names = [f"PC{number}" for number in range(1, len(rule["scores"]) + 1)]
        rows = [f"{name} ({share:.1%})" for name, share in zip(names, rule["variance"], strict=True)]
        # Score maps are centred and of unit length, so their products are their correlations.
        matrix(axes, rule["scores"] @ rule["scores"].T, rows, names, shading, decimals=2)
        title(axes, label)
    colour_bar(panels, shading, "Correlation")
    return figure
