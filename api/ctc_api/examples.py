"""The requests that `/docs` offers to fill in. A word such as `DATASET_ID` stands for an id of one's own."""

import re
from typing import Any

_SPRING = {"months": [3, 4, 5]}
_DATASET = {"dataset": "DATASET_ID"}

BODIES: dict[str, dict[str, dict[str, Any]]] = {
    "create_dataset": {
        "An upload": {"files": ["FILE_ID"]},
        "Files on the server": {"paths": ["*.nc"], "name": "Reanalysis"},
    },
    "create_classification": {
        "k-means": _DATASET | {"method": {"name": "kmeans", "k": 9}},
        "A preset": _DATASET | {"preset": "cap", "method": {"name": "kmeans", "k": 6}},
        "Oblique PCT": _DATASET | {"method": {"name": "pct", "k": 8, "rotation": "oblimin"}},
        "Ward, in spring": {**_DATASET, "method": {"name": "ward", "k": 6}, "selection": _SPRING},
        "SOM of seasonal anomalies": {
            **_DATASET,
            "method": {"name": "som", "rows": 3, "cols": 4, "topology": "hexagonal"},
            "preprocessing": {"anomaly": "seasonal"},
        },
    },
    "import_model": {"An uploaded model.nc": {"file": "MODEL_FILE_ID"}},
    "change_dataset": {"A name": {"name": "Reanalysis"}},
    "change_study": {"A name": {"name": "Five methods"}},
    "change_classification": {"A name": {"name": "Europe"}, "Systems": {"systems": ["ecmwf", "gefs"]}},
    "rename_type": {"A name": {"name": "Blocking"}},
    "create_merge": {"Two groups": {"merge": {"Westerly": [1, 4], "Blocked": [2, 3]}}},
    "create_composite": {"Another field's mean maps": _DATASET},
    "create_impact": {
        "The highest tenth of days": _DATASET,
        "A day later, at every point": {
            **_DATASET,
            "by": "point",
            "lag": 1,
            "event": {"above_percentile": 95},
        },
    },
    "create_projection": {
        "A dataset as it is": {"datasets": {"A model": "DATASET_ID"}},
        "Files on the server": {"datasets": {"A model": {"paths": ["*.nc"]}}},
    },
    "create_evaluation": {
        "Metrics": {"classifications": ["CLASSIFICATION_ID"]},
        "With stability": {"classifications": ["CLASSIFICATION_ID"], "stability": {"coarsen": 2, "every": 4}},
    },
    "create_study": {
        "Five methods and their hybrids": _DATASET | {"preset": "method_comparison"},
        "k-means against SOM, in spring": {**_DATASET, "preset": "kmeans_vs_som", "selection": _SPRING},
        "A choice of k": {
            **_DATASET,
            "methods": [{"name": name, "k": [6, 9, 12]} for name in ("kmeans", "ward")],
        },
    },
    "create_lamb_grid": {
        "Lamb types at every point": _DATASET,
        "Ten types in summer, none unclassified": _DATASET | {"k": 10, "months": [6, 7, 8]},
    },
    "create_assignment": {
        "Type a dataset's days": _DATASET,
        "Publish new days": {"files": ["ANALYSIS_FILE_ID"], "publish": "provisional"},
    },
    "create_reforecast": {"Ten years of past runs": {"files": ["REFORECAST_FILE_ID"], "system": "gefs"}},
    "create_forecast": {"An ensemble": {"files": ["FORECAST_FILE_ID"], "system": "ecmwf"}},
    "put_alias": {"A classification": {"classification": "CLASSIFICATION_ID"}},
}
"""By operation, and then by title."""

PARAMETERS: dict[str, Any] = {"n": 1, "system": "ecmwf", "date": "2026-01-31", "start": "2026-02-01T00:00Z"}
"""For a required parameter that offers no choices. An `id` takes its example from its collection."""

_BY_COLLECTION = {"aliases": "europe", "studies": "STUDY_ID"}


def add_to(path: str, operation: dict[str, Any]) -> None:
    if bodies := BODIES.get(operation["operationId"]):
        offered = {title: {"summary": title, "value": body} for title, body in bodies.items()}
        operation["requestBody"]["content"]["application/json"]["examples"] = offered
    for parameter in operation.get("parameters", ()):
        if parameter["required"] and (example := _of(path, parameter["name"], parameter["schema"])):
            parameter["example"] = example


def _of(path: str, name: str, schema: dict[str, Any]) -> Any:
    if member := re.match(rf"/v1/(\w+)/{{{name}}}", path):
        collection = member[1]
        return _BY_COLLECTION.get(collection, f"{collection[:-1].upper()}_ID")
    return PARAMETERS.get(name) or next(iter(schema.get("enum") or schema.get("examples", ())), None)
