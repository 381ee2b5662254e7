"""Trends as flat tables, captions and plain sentences."""

from collections.abc import Iterator
from itertools import product
from statistics import median

from ctc_engine.specs.trends import YEAR, Transitions, Trend, Trends
from ctc_engine.text.climate import wording
from ctc_engine.text.climate.table import Row, Table
from ctc_engine.text.display import counted, listed
from ctc_engine.text.figures import CLASSIFICATION_FIGURES
from ctc_engine.text.months import MONTHS
from ctc_engine.text.type_titles import in_words

FIGURES = {
    "frequency": "Sen's slope of each type's frequency, with its 95% interval. Filled marks are significant.",
    "persistence": "Sen's slope of each type's mean spell, with its 95% interval. "
    "Filled marks are significant.",
    "series": "Each type's share of the days, year by year, and Sen's line (solid if it is significant). "
    "Crosses are incomplete seasons, which enter no trend.",
    "transitions": CLASSIFICATION_FIGURES["transitions"],
}


def transition_rows(found: Transitions | None) -> Iterator[Row]:
    if found is None:
        return
    for i, j in product(range(len(found.counts)), repeat=2):
        total = sum(found.counts[i])
        yield {
            "from": i + 1,
            "to": j + 1,
            "days": found.counts[i][j],
            "share": found.counts[i][j] / total if total else None,
            "expected": found.expected[i][j],
            "p": found.p[i][j],
            "significant": found.significant[i][j],
        }


def _seasons(found: Trends) -> Iterator[Row]:
    for one in found.seasons:
        shared = one.model_dump(include={"days", "expected_days", "complete"})
        for number, own in enumerate(zip(found.names, one.frequency, one.mean_spell, strict=True), 1):
            place = {"season": one.season, "year": one.year, "type": number}
            yield place | dict(zip(("name", "frequency", "mean_spell"), own, strict=True)) | shared


TABLES = {
    "frequency": Table(["season", "type"], lambda found: map(dict, found.frequency)),
    "persistence": Table(["season", "type"], lambda found: map(dict, found.persistence)),
    "seasons": Table(["season", "year", "type"], _seasons),
    "transitions": Table(["from", "to"], lambda found: transition_rows(found.transitions)),
}


def season_title(found: Trends, season: str) -> str:
    """A season that lacks some of its usual months is called by those that it has."""
    months = [MONTHS[month - 1] for month in found.months[season]]
    if len(months) == (12 if season == YEAR else 3):
        return "Year" if season == YEAR else season
    return "".join(month[0] for month in months) if len(months) > 1 else months[0]


def findings(found: Trends) -> list[str]:
    added = f", of which {found.added_days:,} were typed after training" if found.added_days else ""
    sentences = [f"The record has {counted(found.days, 'day')}, from {found.start} to {found.end}{added}."]
    if lacking := [one for one in found.seasons if not one.complete]:
        named = [f"{one.season} {one.year} ({one.days} of {one.expected_days} days)" for one in lacking]
        sentences.append(f"Incomplete, and left out of every trend: {listed(named)}.")
    sentences += _of_trends(found, found.frequency, "frequency", "percentage points")
    if any(one.p is not None for one in found.frequency) and found.persistence:
        sentences += _of_trends(found, found.persistence, "mean spell", "days")
    return sentences + (of_transitions(found.transitions, found.names) if found.transitions else [])


def _of_trends(found: Trends, trends: list[Trend], measure: str, unit: str) -> list[str]:
    tested = [one for one in trends if one.p is not None]
    if not tested:
        most = max(one.seasons for one in trends)
        why = (
            f"a test needs six complete seasons, and there are at most {most}" if most < 6 else "none varies"
        )
        return [f"No trend in {measure} could be tested: {why}."]

    def described(one: Trend) -> str:
        season = season_title(found, one.season)
        name = in_words(one.type, one.name)
        when = "over the year" if season == "Year" else f"in {season}"
        if one.slope == 0 and one.tau:
            way, tau = "rising" if one.tau > 0 else "falling", wording.signed(one.tau, 2)
            return f"{name} {when}, {way} (Kendall's tau {tau}, with too many equal years for a slope)"
        slope = wording.estimate(one.slope or 0, one.slope_low, one.slope_high, f"{unit} a decade")
        return f"{name} {when}, {slope}"

    tested.sort(key=lambda one: one.p or 0)
    if significant := [one for one in tested if one.significant]:
        verb = "is" if len(significant) == 1 else "are"
        named = listed(list(map(described, significant)), between="; ")
        opening = f"Of {counted(len(tested), 'trend')} in {measure}"
        return [f"{opening}, {len(significant)} {verb} significant: {named}."]
    sentences = [f"No trend in {measure} is significant, of {len(tested)} tested."]
    if alone := sum((one.p or 0) <= 0.05 for one in tested):
        sentences.append(
            f"Taken singly, {alone} would pass p = 0.05, where chance gives about {0.05 * len(tested):.1f}. "
            f"The strongest is {described(tested[0])}."
        )
    reach = median(((one.slope_high or 0) - (one.slope_low or 0)) / 2 for one in tested)
    sentences.append(
        f"A typical interval reaches {reach:.2g} {unit} a decade either way, so less may go unseen."
    )
    return [" ".join(sentences)]


def of_transitions(found: Transitions, names: list[str]) -> list[str]:
    tested = [row for row in transition_rows(found) if row["p"] is not None]
    if not tested:
        return ["Transitions could not be tested against chance, which needs six years and three types."]
    significant = sorted((row for row in tested if row["significant"]), key=lambda row: row["p"])
    opening = f"Of {counted(len(tested), 'change')} from one type to another"
    if not significant:
        return [f"{opening}, none differs from chance."]
    preferred = [row for row in significant if row["days"] > row["expected"]]
    sentence = (
        f"{opening}, {len(preferred)} {'is' if len(preferred) == 1 else 'are'} significantly more common "
        f"than by chance, and {len(significant) - len(preferred)} rarer."
    )
    clearest = [
        " to ".join(in_words(row[end], names[row[end] - 1]) for end in ("from", "to"))
        + f" ({row['days']:,} times, against {row['expected']:,.0f})"
        for row in preferred[:3]
    ]
    return [sentence + (f" Most clearly preferred: {listed(clearest)}." if clearest else "")]
