"""The EOFs that a method worked on: their maps, and a scree plot."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.spectrum import axes_of
from ctc_engine.plots.elements.colours import BLUE
from ctc_engine.plots.elements.maps import Atlas
from ctc_engine.plots.elements.shading import Shading
from ctc_engine.plots.elements.sheet import across, cells, chart, literal, sheet, title, units_of
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.specs.classification import Eof

_MOST_MAPS = 20


def maps(classification: Classification) -> Figure:
    """All at one strength, or the later ones would vanish. Their titles give their true sizes."""
    axes, eofs = _held(classification)
    preparation, shown = classification.model.preparation, eofs[:_MOST_MAPS]
    main = preparation.main
    values = axes[: len(shown), : main.grid.size]
    values = (values / np.where(main.weights > 0, main.scale, np.nan)).reshape(-1, *main.grid.shape)
    atlas, shading = Atlas(main.grid, len(shown)), Shading.of(values)
    units = units_of(main.quantity.units) if main.normalising.is_neutral else "normalised"
    for number, (panel, eof, one) in enumerate(zip(atlas.panels, shown, values, strict=True), 1):
        atlas.title(panel, f"EOF {number}", f"{eof.share:.1%}, s = {eof.sd:.3g}")
        atlas.shade(panel, one, shading)
    key = [
        f"Pattern of {main.quantity.long_name}",
        f"Times s, it is the anomaly ({units})",
    ]
    if len(preparation.variables) * preparation.sequence > 1:
        key.append("The shares are of all variables and days")
    shading.bar(atlas.panels, "\n".join(literal(line, 70) for line in key))
    return atlas.figure


def scree(classification: Classification) -> Figure:
    axes, eofs = _held(classification)
    shares, errors = 100 * np.array([(eof.share, eof.error) for eof in eofs]).T
    numbers = np.arange(1, len(eofs) + 1)
    figure, (each, together) = sheet(cells(2, across(2, 2)), (4.2, 2.8))
    each.errorbar(numbers, shares, errors, fmt="o", color=BLUE, markersize=4, capsize=3, linewidth=1)
    title(each, "Each EOF", "bars: North's sampling error")
    together.plot(numbers, shares.cumsum(), "o-", color=BLUE, markersize=4, linewidth=1, clip_on=False)
    of = f" of the {len(axes)}" * (len(axes) > len(eofs))
    title(together, "Together", f"{len(eofs)}{of} kept: {shares.sum():.1f}%")
    for panel, top in (each, None), (together, 100):
        panel.set(xlabel="EOF", ylabel="Share of variance (%)", xlim=(0.5, len(eofs) + 0.5), ylim=(0, top))
        panel.xaxis.set_major_locator(MaxNLocator(14, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        chart(panel)
    return figure


def _held(classification: Classification) -> tuple[np.ndarray, list[Eof]]:
    model = classification.model
    if (axes := axes_of(model.spec.method, model.rule, model.axes)) is None:
        raise unavailable("This classification has no EOFs. Classify with `preprocessing.pca`, or by `gmm`.")
    if not classification.summary.eofs:
        raise unavailable(
            "An earlier version fitted this model, and kept no shares of variance. Fit it again."
        )
    return axes, classification.summary.eofs
