"""What an evaluation could not measure or rank, and why."""

from collections import defaultdict
from collections.abc import Iterator

from ctc_engine.numerics.resampling import LEAST_YEARS
from ctc_engine.specs.evaluation import Evaluation, Result, Unranked
from ctc_engine.text.criteria import failed_refits, headings
from ctc_engine.text.display import by_label, listed

_REASONS: dict[Unranked, str] = {
    "no_rival": "a rank needs a rival with as many types, since more types nearly always fit more closely",
    "other_field": "the others with as many types describe other days, points or preprocessing",
    "too_few_years": f"it takes {LEAST_YEARS} years to tell a difference from noise",
}


def left_out(evaluation: Evaluation) -> list[str]:
    results = evaluation.results
    lines = failed_refits(results)
    lines += by_label({one.label: _spells(one) for one in results})
    return [*_ranks(evaluation), *lines] if len(results) > 1 else lines


def _ranks(evaluation: Evaluation) -> Iterator[str]:
    """A sentence for each reason and set of classifications."""
    names, labels = headings(evaluation), evaluation.labels
    unranked: dict[tuple[Unranked, str], list[str]] = defaultdict(list)
    for criterion, places in evaluation.rankings.items():
        for place in places:
            if place.unranked:
                unranked[place.unranked, place.classification].append(criterion)
    alike = defaultdict(list)
    for (reason, key), criteria in unranked.items():
        whole = len(criteria) == sum(
            any(p.classification == key for p in one) for one in evaluation.rankings.values()
        )
        alike[reason, "" if whole else f" on {listed([names[name] for name in criteria], 8)}"].append(key)
    for (reason, criteria_named), keys in alike.items():
        who = listed([label for key, label in labels.items() if key in keys], 16)
        subject = (
            "Nothing is" if len(keys) == len(labels) else f"{who} {'are' if len(keys) > 1 else 'is'} not"
        )
        yield f"{subject} ranked{criteria_named}: {_REASONS[reason]}."


def _spells(result: Result) -> Iterator[str]:
    if not result.persistence:
        yield "Spells were not measured, as no two days are consecutive."
