"""The internal metrics straight from their definitions, in float64, on whole tables of pairs."""

import numpy as np
from sklearn.metrics import calinski_harabasz_score, euclidean_distances, silhouette_score


def separation(table, types):
    """China's eq. 13 and 14 share one form: the mean of 1 - own type's mean / all other days' mean."""
    terms = []
    for day, row in enumerate(table):
        own = types == types[day]
        inside = (row[own].sum() - row[day]) / max(own.sum() - 1, 1)
        terms.append(1 - inside / row[~own].mean() if own.sum() > 1 else 0)
    return np.mean(terms)


def plain_metrics(maps, types, weights=None):
    """`maps` are the prepared days in the field's units, without weights."""
    weights = np.ones(maps.shape[1]) if weights is None else weights
    weights = weights / weights.sum()
    days = (maps - maps.mean(axis=0)) * np.sqrt(weights)
    distances = euclidean_distances(days)
    correlations = np.cov(maps, aweights=weights)
    correlations /= np.sqrt(np.outer(correlations.diagonal(), correlations.diagonal()))
    groups = [maps[types == number] for number in np.unique(types)]
    within = sum(np.square(group - group.mean(axis=0)).sum(axis=0) for group in groups)
    same = types[:, None] == types
    return {
        "days": len(maps),
        "ev": 1 - within @ weights / np.square(days).sum(),
        "edr": separation(distances, types),
        "pcr": separation(1 - correlations, types),
        "pseudo_f": calinski_harabasz_score(days, types),
        "wsd": np.sqrt(within / (len(maps) - len(groups))) @ weights,
        "silhouette": silhouette_score(distances, types, metric="precomputed"),
        "distance_ratio": distances[same].sum() / (same.sum() - len(maps)) / distances[~same].mean(),
    }
