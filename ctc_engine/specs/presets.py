"""The two papers' studies. `featured` names the pair of classifications that a report sets side by side."""

from typing import Any

_AS_PUBLISHED = {"anomaly": "mean", "area_weight": False}
_VARIMAX = {"k": 12, "rotation": "varimax"}
_OBLIMIN = {"k": 12, "rotation": "oblimin", "matrix": "pattern"}
_SOM = {"name": "som", "rows": 3, "cols": 4}
_KMEANS = {"name": "kmeans", "k": 12}
_RANDOM_RUNS = {"init": "random", "restarts": 100, "keep_runs": True}
# One run, from the middle of the ranges that the random runs draw from.
_STARTED_SOM = _SOM | {"learning_rate": 0.5, "radius": 2, "restarts": 1}

_MAIN = [
    {"label": "PCTV", "name": "pct", **_VARIMAX},
    {"label": "PCTO", "name": "pct", **_OBLIMIN},
    {"label": "Ward", "name": "ward", "k": 12},
    {"label": "k-means", **_KMEANS, **_RANDOM_RUNS},
    {"label": "SOM", **_SOM, **_RANDOM_RUNS, "learning_rate": [0.01, 0.99], "radius": [1, 3]},
]
_COMBINED = [
    {"label": "PCTV + k-means", "name": "pct_kmeans", **_VARIMAX},
    {"label": "PCTO + k-means", "name": "pct_kmeans", **_OBLIMIN},
    {"label": "k-means from PCTV", **_KMEANS, "init": "pct_varimax"},
    {"label": "k-means from PCTO", **_KMEANS, "init": "pct_oblimin"},
    {"label": "SOM from PCTV", **_STARTED_SOM, "init": "pct_varimax"},
    {"label": "SOM from PCTO", **_STARTED_SOM, "init": "pct_oblimin"},
]

PRESETS: dict[str, dict[str, Any]] = {
    "method_comparison": {
        "description": "PCT, Ward, k-means, SOM and their hybrids at 12 types, with every evaluation.",
        "preprocessing": _AS_PUBLISHED,
        "stability": {"coarsen": 4, "every": 4},
        "methods": _MAIN + [method | {"stability": False} for method in _COMBINED],
        "featured": ["SOM", "k-means"],
    },
    "kmeans_vs_som": {
        "description": "k-means with 6 to 13 types against hexagonal SOMs of 12 to 36 nodes.",
        "preprocessing": _AS_PUBLISHED,
        "stability": None,
        "methods": [
            {"label": "k-means", "name": "kmeans", "k": list(range(6, 14)), "pca": 0.99},
            {
                "label": "SOM",
                "name": "som",
                "topology": "hexagonal",
                "lattices": [[3, 4], [3, 5], [4, 4], [4, 5], [4, 6], [5, 5], [5, 6], [6, 6]],
            },
        ],
        "featured": ["SOM 4x5", "k-means k=10"],
    },
}
