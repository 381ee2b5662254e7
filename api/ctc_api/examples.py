"""The requests that `/docs` offers to fill in."""

from typing import Any

from fastapi import Body
from fastapi.openapi.models import Example

_SPRING = {"months": [3, 4, 5]}
_DATASET = {"dataset": "DATASET_ID"}


def _body(shared: dict[str, Any], hint: str, specs: dict[str, dict[str, Any]]) -> Any:
    examples = {
        title: Example(summary=f"{title} ({hint})", value=shared | one) for title, one in specs.items()
    }
    return Body(openapi_examples=examples)


DATASETS = _body(
    {},
    "fill in your own",
    {"An upload": {"files": ["FILE_ID"]}, "Files on the server": {"paths": ["*.nc"], "name": "Reanalysis"}},
)
CLASSIFICATIONS = _body(
    _DATASET,
    "fill in the dataset's id",
    {
        "k-means": {"method": {"name": "kmeans", "k": 9}},
        "Oblique PCT": {"method": {"name": "pct", "k": 8, "rotation": "oblimin"}},
        "Ward, in spring": {"method": {"name": "ward", "k": 6}, "selection": _SPRING},
        "SOM of seasonal anomalies": {
            "method": {"name": "som", "rows": 3, "cols": 4, "topology": "hexagonal"},
            "preprocessing": {"anomaly": "seasonal"},
        },
    },
)
EVALUATIONS = _body(
    {"classifications": ["CLASSIFICATION_ID"]},
    "fill in the ids",
    {"Metrics": {}, "With stability": {"stability": {"coarsen": 2, "every": 4}}},
)
STUDIES = _body(
    _DATASET,
    "fill in the dataset's id",
    {
        "Five methods and their hybrids": {"preset": "method_comparison"},
        "k-means against SOM, in spring": {"preset": "kmeans_vs_som", "selection": _SPRING},
        "A choice of k": {"methods": [{"name": name, "k": [6, 9, 12]} for name in ("kmeans", "ward")]},
    },
)
