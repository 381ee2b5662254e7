"""What chance scores, and which classifications do no better."""

from collections import defaultdict
from collections.abc import Iterator

from ctc_engine.evaluation.conclusions.aims import aims_of
from ctc_engine.specs.evaluation import Chance, Evaluation
from ctc_engine.text.display import listed


def findings(evaluation: Evaluation) -> Iterator[str]:
    if not (chances := [one for one in evaluation.chance if "ev" in one.criteria]):
        return
    ends = {one.k: one for one in (chances[0], chances[-1])}
    yield (
        f"Chance, which is {chances[0].draws} draws of random days as centres, explains on average "
        f"{listed(list(map(_explained, ends.values())))}."
    )
    labels, alike = evaluation.labels, defaultdict(list)
    for criterion, aim in aims_of(evaluation.results[0]).items():
        if drawn := [one.criteria[criterion] for one in chances if criterion in one.criteria]:
            failed = {key for one in drawn for key in one.not_beaten_by}
            alike[tuple(label for key, label in labels.items() if key in failed)].append(aim.name)
    tested = {key for one in chances for key in one.classifications}
    for who, aims in alike.items():
        yield f"On {listed(aims, len(aims))}, {_verdict(who, [labels[key] for key in tested])}."


def _explained(chance: Chance) -> str:
    ev = chance.criteria["ev"]
    return f"{ev.mean:.1%} of the variance with {chance.k} types (from {ev.low:.1%} to {ev.high:.1%})"


def _verdict(failed: tuple[str, ...], tested: list[str]) -> str:
    if not failed:
        return f"{tested[0] if len(tested) == 1 else 'each'} beats chance's best draw"
    if len(failed) == len(tested) > 1:
        return "none beats chance's best draw"
    return f"{listed(failed, 16)} {'do' if len(failed) > 1 else 'does'} not beat chance's best draw"
