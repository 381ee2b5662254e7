"""Which classification is best for what. Every sentence is made from the ranks, and says no more."""

from collections import defaultdict

from ctc_engine.evaluation.conclusions import against_chance
from ctc_engine.evaluation.conclusions.aims import Aim, aims_of
from ctc_engine.specs.evaluation import Evaluation, Place, Result
from ctc_engine.text.criteria import MEANINGS
from ctc_engine.text.display import counted, listed

_MOST_WINNERS = 4
_MOST_IN_DETAIL = 2
"""With more numbers of types than this to rank, each gets one sentence."""


Contest = dict[Aim, list[Place]]
"""The ranked places of one number of types."""


def findings(evaluation: Evaluation) -> list[str]:
    contests, labels = _contests(evaluation), evaluation.labels
    lines = [_overview(evaluation.results)]
    for k, contest in contests.items():
        lines.append(_headline(k, contest, labels))
        if len(contests) <= _MOST_IN_DETAIL:
            among = f" with {k} types" if len(contests) > 1 else ""
            lines += [
                f"For {aim.purpose}{among}, {_verdict(aim, places, labels)}"
                for aim, places in contest.items()
            ]
    lines += against_chance.findings(evaluation)
    lines += filter(None, map(_against_the_seed, evaluation.results))
    lines += dict.fromkeys(f"How many types? {choice.reason}" for choice in evaluation.choice_of_k)
    return lines


def winners(evaluation: Evaluation) -> dict[str, str]:
    found = {
        size.classification: f"It has the {size.k} types that stand out."
        for choice in evaluation.choice_of_k[:1]
        for size in choice.sizes
        if size.k == choice.recommended
    }
    contests = _contests(evaluation)
    for k in sorted(
        contests, key=lambda k: all(choice.recommended != k for choice in evaluation.choice_of_k)
    ):
        for key, aims in _leaders(contests[k]).items():
            found[key] = (
                f"Of those with {k} types, it is {_first_on(contests[k], aims)}. {found.get(key, '')}".strip()
            )
    return dict(list(found.items())[:_MOST_WINNERS])


def terms(evaluation: Evaluation) -> list[str]:
    lines = [MEANINGS[name] for name in ("ev", "edr", "pcr", "wsd")]
    if any(name.startswith("stability") for name in evaluation.rankings):
        lines.append(MEANINGS["stability"])
    lines += [MEANINGS["chance"]] * bool(evaluation.chance)
    return lines + [MEANINGS["rank"]] * bool(_contests(evaluation))


def _contests(evaluation: Evaluation) -> dict[int, Contest]:
    found: dict[int, Contest] = defaultdict(lambda: defaultdict(list))
    aims = {result.classification: aims_of(result) for result in evaluation.results}
    for criterion in next(iter(aims.values())):
        for place in evaluation.rankings.get(criterion, ()):
            if place.rank and place.k:
                found[place.k][aims[place.classification][criterion]].append(place)
    return dict(sorted(found.items()))


def _firsts(places: list[Place]) -> list[Place]:
    return [place for place in places if place.rank == 1]


def _leaders(contest: Contest) -> dict[str, list[Aim]]:
    """A few that between them come first wherever some fall behind, and the aims on which each does.

    Each has the best value on some aim. One that ties everywhere may owe that to its noise alone.
    """
    firsts = {
        aim: [place.classification for place in _firsts(places)]
        for aim, places in contest.items()
        if places[-1].rank != 1
    }
    leaders: list[str] = []
    for keys in firsts.values():
        if set(keys).isdisjoint(leaders):
            leaders.append(keys[0])
    return {key: [aim for aim, keys in firsts.items() if key in keys] for key in leaders}


def _first_on(contest: Contest, aims: list[Aim]) -> str:
    alone = [aim.name for aim in aims if len(_firsts(contest[aim])) == 1]
    shared = [aim.name for aim in aims if aim.name not in alone]
    parts = {"first": alone, "joint first": shared}
    return ", and ".join(f"{how} on {listed(names, len(names))}" for how, names in parts.items() if names)


def _overview(results: list[Result]) -> str:
    low, high = (find(results, key=lambda one: one.metrics.ev or 0) for find in (min, max))
    if len(results) == 1:
        return (
            f"With {counted(low.k, 'type')}, {low.label} explains {low.metrics.ev or 0:.1%} of the variance."
        )
    ends = [f"{one.metrics.ev or 0:.1%} ({one.label})" for one in (low, high)]
    least, most = min(one.k for one in results), max(one.k for one in results)
    sizes = f"{least} types each" if least == most else f"{least} to {most} types"
    explained = f"explain from {ends[0]} to {ends[1]} of the variance"
    return f"The {len(results)} classifications have {sizes}, and {explained}."


def _headline(k: int, contest: Contest, labels: dict[str, str]) -> str:
    ranked = {place.classification for places in contest.values() for place in places}
    among = f"Of the {len(ranked)} with {k} types"
    leaders = _leaders(contest)
    said = [f"{labels[key]} is {_first_on(contest, aims)}." for key, aims in leaders.items()]
    if not leaders:
        aims = listed([aim.name for aim in contest], len(contest))
        return f"{among}, none is best: they differ by no more than the noise on {aims}."
    return " ".join([f"{among}, none is best for everything." if len(said) > 1 else f"{among},", *said])


def _verdict(aim: Aim, places: list[Place], labels: dict[str, str]) -> str:
    firsts = _firsts(places)
    if len(firsts) == len(places):
        return f"none is best: the differences ({aim.of(*places)}) are within the noise."
    (leader, *tied), after = firsts, places[len(firsts)]
    best = f"{labels[leader.classification]} is best ({aim.of(leader)})."
    if tied:
        who = listed([labels[place.classification] for place in tied], 16)
        best = (
            f"{labels[leader.classification]} leads ({aim.of(leader)}), "
            f"but {who} ({aim.of(*tied)}) cannot be told apart from it."
        )
    return f"{best} Next is {labels[after.classification]} ({aim.of(after)})."


def _against_the_seed(result: Result) -> str | None:
    """Only for a method whose seed moves days, as the others' figures need no such reading."""
    refits = {along: one for along, one in result.stability or () if one and one.macro_recall is not None}
    reseeded = next((one.reseeded for one in refits.values()), None)
    if reseeded is None or round(reseeded, 2) == 1:
        return None
    where = {"coarsen": "on a coarser grid", "every": "on fewer days"}
    kept = listed([f"{one.macro_recall:.0%} {where[along]}" for along, one in refits.items()])
    return (
        f"With only the seed changed, the types of {result.label} keep {reseeded:.0%} of their days. "
        f"Read their {kept} against that, and not against 100%."
    )
