"""The presets of a single classification. None names a region, which is the dataset's or the caller's."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from ctc_engine.specs.methods import METHODS

RecipeName = Literal["winter_regimes", "year_round_regimes", "cap"]


class Recipe(NamedTuple):
    description: str
    spec: dict[str, dict[str, Any]]


RECIPES = {
    "winter_regimes": Recipe(
        "Four regimes of December to February: k-means on 14 EOFs of the seasonal anomalies.",
        {
            "selection": {"months": [12, 1, 2]},
            "preprocessing": {"anomaly": "seasonal", "pca": 14},
            "method": {"name": "kmeans", "k": 4},
        },
    ),
    "year_round_regimes": Recipe(
        "Seven regimes and their life cycles: k-means on 7 EOFs of low-passed, normalised anomalies.",
        {
            "preprocessing": {"anomaly": "seasonal", "low_pass": 10, "normalise": "seasonal", "pca": 7},
            "method": {"name": "kmeans", "k": 7},
            "regimes": {"threshold": 1, "min_days": 5},
        },
    ),
    "cap": Recipe(
        "Cluster analysis of principal components: Ward's nine types of the EOFs, refined by k-means.",
        {"preprocessing": {"pca": 0.95}, "method": {"name": "kmeans", "k": 9, "init": "ward"}},
    ),
}


def completed(given: dict[str, Any]) -> dict[str, Any]:
    """A preset sets what the caller does not, field by field."""
    if not (recipe := RECIPES.get(str(given.get("preset")))):
        return given
    parts, method = recipe.spec, _merged(recipe.spec["method"], given.get("method", {}))
    if isinstance(method, dict) and (own := METHODS.get(str(method.get("name")))) and own.needs_maps:
        parts = parts | {"preprocessing": parts["preprocessing"] | {"pca": None}}
    return given | {name: _merged(part, given.get(name, {})) for name, part in parts.items()}


def _merged(preset: dict[str, Any], own: Any) -> Any:
    if isinstance(own, BaseModel):
        own = {name: value for name, value in own if name in {*own.model_fields_set, "name"}}
    if not isinstance(own, dict):
        return own
    if own.get("name", preset.get("name")) != preset.get("name"):
        return own  # Another method has other parameters.
    return preset | own
