"""The evidence for a number of types: classifiability and the gap against red noise, and the dip."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctc_engine.evaluation.choice_of_k import CLEAR_DIP, CLEAR_GAP
from ctc_engine.plots.elements.colours import distinct
from ctc_engine.plots.elements.sheet import across, cells, chart, sheet
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.specs.evaluation import ChoiceOfK


def choice_of_k(choices: list[ChoiceOfK]) -> Figure:
    """The evidence is the days' and no method's, so all the ranges share one line."""
    if not choices:
        raise unavailable("It needs a study in which a method has a list of three or more k.")
    sizes = {size.k: size for choice in choices for size in choice.sizes}
    k, found, level, gap, spread, dip = np.array(
        [(k, s.classifiability, s.red_noise_90, s.gap, s.gap_sd, s.dip) for k, s in sorted(sizes.items())],
        float,
    ).T
    names = ["Classifiability", "Gap in log within-type variance", "Least dip (standard errors)"]
    names = names[: 2 + bool(np.isfinite(dip).all())]  # The first release measured no dip.
    figure, panels = sheet(cells(len(names), across(len(names), len(names))), (2.7, 2.4), (0.9, 1.2))
    reproducible, tight, *parted = panels
    days = {"color": distinct(2)[0], "marker": "o", "label": "The days"}
    reproducible.plot(k, found, **days)
    reproducible.plot(k, level, label="Red noise, 90% level", color="0.45", linestyle="--")
    tight.plot(k, gap, **days)
    band = CLEAR_GAP * spread
    tight.fill_between(k, -band, band, color="0.85", label=f"Red noise, ± {CLEAR_GAP} s.d.")
    for axes in parted:
        axes.plot(k, dip, **days)
        axes.axhline(CLEAR_DIP, label="Types are parted above", color="0.45", linestyle="--")
    for axes, name in zip(panels, names, strict=True):
        for recommended in {choice.recommended for choice in choices if choice.recommended}:
            axes.axvline(recommended, color="0.15", linestyle=":")
        axes.set(xlabel="Number of types", ylabel=name)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False)
        chart(axes)
    return figure
