"""k-means on PCT's rotated loadings, so that more than a day's largest loading counts.

References
----------
Comparison of the Applicability of Mainstream Objective Circulation Type Classification Methods in China
    (2025). Atmosphere 16(11), 1231. doi:10.3390/atmos16111231. See its section 3.7.
"""

from dataclasses import replace

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.clustering import kmeans
from ctc_engine.methods.protocol import Fit, Rule
from ctc_engine.methods.rotated import pct
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import PctKmeans


def fit(spec: PctKmeans, prepared: Prepared, seed: int) -> Fit:
    with progress.stage("", 0, 0.8):
        rotated = pct.rotated(prepared.maps, spec)
    with progress.stage("", 0.8, 1):
        found = kmeans.best_of(Samples.of(pct.loadings(rotated.rule, prepared)), spec.k, spec.restarts, seed)
    return replace(found, rule=rotated.rule | found.rule, diagnostics={"component_variance": rotated.share})


def misfit(spec: PctKmeans, rule: Rule, prepared: Prepared) -> np.ndarray:
    return Samples.of(pct.loadings(rule, prepared)).squared_distances(rule["centres"])
