"""Two steps: a self-organising map, then k-means on its nodes, each weighted by its days."""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.clustering import kmeans, som
from ctc_engine.methods.protocol import Fit, Rule, to_centres
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.low_rank import principal_axes
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import SomKmeans

_RESTARTS = 100


def fit(spec: SomKmeans, prepared: Prepared, seed: int) -> Fit:
    with progress.stage("", 0, 0.85):
        nodes, _ = som.trained(spec, prepared, seed)
    units = prepared.samples.squared_distances(nodes).argmin(axis=1)
    # The nodes span few dimensions, and there a node repeated for each of its days is a weighted node.
    places = nodes @ principal_axes(nodes, len(nodes))[1].T
    centres = kmeans.best_of(Samples.of(places[units]), spec.k, _RESTARTS, seed).rule["centres"]
    return Fit({"centres": nodes, "groups": Samples.of(places).squared_distances(centres).argmin(axis=1)})


def misfit(spec: SomKmeans, rule: Rule, prepared: Prepared) -> np.ndarray:
    """A day goes to the group of its nearest node."""
    distances, groups = to_centres(spec, rule, prepared), rule["groups"]
    return np.column_stack([distances[:, groups == group].min(axis=1) for group in np.unique(groups)])
