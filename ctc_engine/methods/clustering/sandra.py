"""SANDRA: k-means by simulated annealing, which escapes the local minima that restarts only sample."""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.clustering import kmeans
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Sandra

_HOT, _COLD = 0.3, 0.02
"""In a day's mean squared distance. Types melt above the first, and hardly change below the second."""

misfit = to_centres


def fit(spec: Sandra, prepared: Prepared, seed: int) -> Fit:
    samples = prepared.samples
    with progress.stage("", 0, 0.3):
        runs = kmeans.restarted(samples, spec.k, spec.restarts, seed)
    with progress.stage("", 0.3, 0.9):
        labels = kmeans.annealed(samples, spec.k, runs, np.geomspace(_HOT, _COLD, spec.sweeps), seed)
    return Fit({"centres": kmeans.settle(samples, labels, spec.k)})
