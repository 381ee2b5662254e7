"""Each classification's colour and marker, which it keeps in every figure of its evaluation."""

from collections import Counter, defaultdict
from typing import Any

from ctc_engine.classification.classification import Classification
from ctc_engine.plots.elements.colours import distinct
from ctc_engine.specs.evaluation import Result

_SHAPES = "osD^vPX<>p*"


def families(results: list[Result], classifications: dict[str, Classification]) -> list[list[Result]]:
    """The classifications whose specs differ only in size, by rising k. No family has one k twice."""
    found, seen = defaultdict(list), Counter[tuple[str, int]]()
    for result in results:
        one = classifications[result.classification]
        key = one.model.spec.model_dump_json(exclude={"method": {"k", "rows", "cols"}})
        key += " merged" if one.summary.merge else ""
        seen[key, result.k] += 1
        found[key, seen[key, result.k]].append(result)
    return [sorted(family, key=lambda result: result.k) for family in found.values()]


def markers(results: list[Result], classifications: dict[str, Classification]) -> dict[str, dict[str, Any]]:
    """Arguments for `Axes.plot`, by the evaluation's keys. A family shares them."""
    grouped = families(results, classifications)
    return {
        result.classification: {
            "color": distinct(len(grouped))[number],
            "marker": _SHAPES[number % len(_SHAPES)],
            "markersize": 7,
            "markeredgecolor": "0.15",
            "markeredgewidth": 0.5,
        }
        for number, family in enumerate(grouped)
        for result in family
    }
