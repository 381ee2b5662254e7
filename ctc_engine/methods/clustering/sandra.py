"""SANDRA: k-means by simulated annealing, which escapes the local minima that restarts only sample.

References
----------
Philipp, A. et al. (2007). Long-term variability of daily North Atlantic-European pressure patterns since
    1850 classified by simulated annealing clustering. Journal of Climate 20(16), 4065-4095.
    doi:10.1175/JCLI4175.1.
"""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.clustering import kmeans
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Sandra

_HOT, _COLD = 0.3, 0.02
"""The first and last temperature, in units of a day's mean squared distance from its centroid.

Above the first, days change type almost at random. Below the last, they hardly change.
"""

misfit = to_centres


def fit(spec: Sandra, prepared: Prepared, seed: int) -> Fit:
    samples = prepared.samples
    with progress.stage("", 0, 0.3):
        runs = kmeans.restarted(samples, spec.k, spec.restarts, seed)
    with progress.stage("", 0.3, 0.9):
        labels = kmeans.annealed(samples, spec.k, runs, np.geomspace(_HOT, _COLD, spec.sweeps), seed)
    return Fit({"centres": kmeans.settle(samples, labels, spec.k)})
