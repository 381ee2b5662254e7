"""The evidence for a number of types: classifiability and the gap, both against red noise."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctc_engine.plots.elements.colours import distinct
from ctc_engine.plots.elements.sheet import across, cells, chart, sheet, unavailable
from ctc_engine.specs.evaluation import ChoiceOfK


def choice_of_k(choices: list[ChoiceOfK]) -> Figure:
    """The evidence is the days' and no method's, so all the ranges share one line."""
    if not choices:
        raise unavailable("It needs a study in which a method has a list of three or more k.")
    sizes = {size.k: size for choice in choices for size in choice.sizes}
    k, found, level, gap, spread = np.array(
        [(k, s.classifiability, s.red_noise_90, s.gap, s.gap_sd) for k, s in sorted(sizes.items())]
    ).T
    figure, (reproducible, tight) = sheet(cells(2, across(2, 2)), (3.6, 2.6), (0.9, 1.2))
    days = {"color": distinct(2)[0], "marker": "o", "label": "The days"}
    reproducible.plot(k, found, **days)
    reproducible.plot(k, level, color="0.45", linestyle="--", label="Red noise, 90% level")
    tight.plot(k, gap, **days)
    tight.fill_between(k, -2 * spread, 2 * spread, color="0.85", label="Red noise, ± 2 standard deviations")
    for axes, name in (reproducible, "Classifiability"), (tight, "Gap in log within-type variance"):
        for recommended in {choice.recommended for choice in choices if choice.recommended}:
            axes.axvline(recommended, color="0.15", linestyle=":")
        axes.set(xlabel="Number of types", ylabel=name)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False)
        chart(axes)
    return figure
