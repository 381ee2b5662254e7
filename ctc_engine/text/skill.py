"""Outlooks and verifications as flat tables, alike for a CSV file and a DataFrame."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

from ctc_engine.specs.outlook import Quantiles

Row = dict[str, Any]
Answer = Mapping[str, Any]


def _scores(skill: Answer) -> Iterator[Row]:
    for group, lead in _leads(skill):
        yield group | _without(lead, "reliability")


def _reliability(skill: Answer) -> Iterator[Row]:
    for group, lead in _leads(skill):
        yield from (group | {"lead_days": lead["lead_days"]} | tenth for tenth in lead["reliability"])


def _leads(skill: Answer) -> Iterator[tuple[Row, Answer]]:
    """Those of the groups, if any were asked for."""
    by = skill["asked"]["by"]
    for group in skill["groups"] if by else [skill]:
        labels = {by: group["group"]} if by else {}
        if by == "type":
            labels = {"type": int(group["group"]), "name": group["name"]}
        yield from ((labels, lead) for lead in group["leads"])


def _types(outlook: Answer) -> Iterator[Row]:
    for window in outlook["windows"]:
        facts = {"start": outlook["start"]} | _without(window, "types", "impacts")
        for one in window["types"]:
            yield facts | _without(one, "index") | _quantiles("index_", one["index"])


def _impacts(outlook: Answer) -> Iterator[Row]:
    for window in outlook["windows"]:
        facts = {"start": outlook["start"]} | {
            name: window[name] for name in ("first_day", "last_day", "days")
        }
        for one in window["impacts"]:
            yield facts | _without(one, "quantiles") | _quantiles("", one["quantiles"]) | outlook["weather"]


def _quantiles(prefix: str, found: Answer | None) -> Row:
    return {prefix + name: found and found[name] for name in Quantiles.model_fields}


def _without(row: Answer, *names: str) -> Row:
    return {name: value for name, value in row.items() if name not in names}


SkillTable = Literal["scores", "reliability"]
OutlookTable = Literal["types", "impacts"]
TABLES: dict[str, Callable[[Answer], Iterator[Row]]] = {
    "scores": _scores,
    "reliability": _reliability,
    "types": _types,
    "impacts": _impacts,
}
"""Each table's rows, from the answer as JSON has it."""
_KEYS = {"types": ["first_day", "type"], "impacts": ["first_day", "series"]}


def keys(table: str, answer: Answer) -> list[str]:
    """The columns that lead a table's rows."""
    return _KEYS.get(table) or [*filter(None, [answer["asked"]["by"]]), "lead_days"]
