"""What figures, reports and pages call each metric and each criterion of a ranking, and what they mean."""

from typing import NamedTuple

from ctc_engine.specs.evaluation import LOWER_IS_BETTER, Evaluation, Result, Stability
from ctc_engine.text.display import by_label

METRICS = {
    "ev": "EV",
    "edr": "EDR",
    "pcr": "PCR",
    "pseudo_f": "Pseudo-F",
    "wsd": "WSD",
    "silhouette": "Silhouette",
    "distance_ratio": "Distance ratio",
}
STABILITY = {"coarsen": "Stability in space", "every": "Stability in time"}
_OTHERS = {
    "isolated_days": "Isolated days",
    "mean_duration": "Mean spell",
    "seasonality": "Seasonality",
    **{f"stability_{along}": name for along, name in STABILITY.items()},
}
MEANINGS = {
    "ev": "EV, the explained variance, is the share of the maps' variance that lies between the types.",
    "edr": "EDR, the Euclidean distance ratio, is how much nearer a day's map is to those of its own type "
    "than to the others: 0 for no nearer, and 1 at most.",
    "pcr": "PCR, the pattern correlation ratio, is the same for the maps' shapes, whatever their strength.",
    "wsd": "WSD, the within-type standard deviation, is the spread that is left at a point, in the field's "
    "units. Less is better; on the other three, more is.",
    "stability": "Stability is the share of a type's days that keep it when the method is fitted again to "
    "less data, in the mean over the types.",
    "chance": "Chance is as many days as there are types, drawn at random as centres, with every day "
    "going to the nearest. Even that groups similar maps, so it is a far harder test than shuffled types.",
    "rank": "A rank is one more than the number of classifications with as many types that are clearly "
    "better. A difference is clear if its 95% interval leaves out zero, given the noise of the years and of "
    "the seed. It holds for these fits and these data, and not for the methods in general.",
}
_OLD = (
    " by an earlier version, which heeded neither noise nor the number of types. "
    "Evaluate again before you rely on them"
)


def headings(evaluation: Evaluation) -> dict[str, str]:
    """For each of its rankings."""
    surfaces = {
        f"separability_{number}": surface.quantity.replace("_", " ").capitalize()
        for number, surface in enumerate(evaluation.results[0].separability, 1)
    }
    return {criterion: (METRICS | _OTHERS | surfaces)[criterion] for criterion in evaluation.rankings}


def failed_refits(results: list[Result]) -> list[str]:
    def reasons(stability: Stability) -> list[str]:
        failed = {along: refit.reason for along, refit in stability if refit and refit.reason}
        return [f"{STABILITY[along]} was not measured. {reason}" for along, reason in failed.items()]

    return by_label({one.label: reasons(one.stability) for one in results if one.stability})


class RankTable(NamedTuple):
    caption: str
    head: list[str]
    rows: list[tuple[Result, list[int | None]]]


def rank_tables(evaluation: Evaluation) -> list[RankTable]:
    """One for each number of types, with only the classifications and criteria that have ranks there."""
    by_k: dict[int | None, dict[str, dict[str, int]]] = {}
    for criterion, places in evaluation.rankings.items():
        for place in places:
            if place.rank and len(places) > 1:
                by_k.setdefault(place.k, {}).setdefault(criterion, {})[place.classification] = place.rank
    names = headings(evaluation)

    def table(k: int | None, ranks: dict[str, dict[str, int]]) -> RankTable:
        rows = [(one, [own.get(one.classification) for own in ranks.values()]) for one in evaluation.results]
        how = f" among those with {k} types. A rank is shared where the difference is noise" if k else _OLD
        return RankTable(
            f"Ranks{how}. 1 is best, and * marks the criteria on which less is better.",
            [names[criterion] + "*" * (criterion in LOWER_IS_BETTER) for criterion in ranks],
            [(one, own) for one, own in rows if any(own)],
        )

    return [table(k, by_k[k]) for k in sorted(by_k, key=lambda k: k or 0)]
