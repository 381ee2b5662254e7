"""Two steps: a self-organising map, then k-means on its nodes, each weighted by its days.

References
----------
Vesanto, J. and Alhoniemi, E. (2000). Clustering of the self-organizing map. IEEE Transactions on Neural
    Networks 11(3), 586-600. doi:10.1109/72.846731.
Deligiorgi, D., Philippopoulos, K. and Kouroupetroglou, G. An Assessment of Self-Organizing Maps and k-means
    Clustering Approaches for Atmospheric Circulation Classification. In Recent Advances in Environmental
    Science and Geoscience. This is our reading of its two steps.
"""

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
