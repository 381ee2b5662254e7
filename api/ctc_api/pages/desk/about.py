"""What a classification is, in words, and how it ranks in its study."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ctc_api.schemas.datasets import Dataset
from ctc_engine.specs.base import Region
from ctc_engine.text import setting
from ctc_engine.text.criteria import rank_tables
from ctc_engine.text.display import listed
from ctc_store.records import evaluations, resources


class Ranks(NamedTuple):
    caption: str
    by_criterion: dict[str, int]
    among: int


class About(NamedTuple):
    datasets: list[Dataset]
    variables: str
    """Empty for an imported model, of which only the model's file knows them."""
    region: Region | None
    months: str
    """Empty for the whole year."""
    preprocessing: list[str]
    merged_from: Row[Any] | None
    study: Row[Any] | None
    ranks: Ranks | None


def about(connection: Connection, row: Row[Any]) -> About:
    spec = resources.spec_of(row)
    datasets = [
        Dataset.of(resources.get(connection, "dataset", id)) for id in resources.datasets_of(row.spec)
    ]
    reports = [one.report for one in datasets if one.report]
    names = [one.long_name for one in reports]
    removed = row.result["summary"].get("anomaly") or [spec.preprocessing.anomaly] * (len(names) or 1)
    unnamed = ["the maps"] if len(removed) == 1 else [f"variable {n}" for n in range(1, len(removed) + 1)]
    months, study = setting.month_names(spec.selection.months or ()), resources.study_of(connection, row)
    return About(
        datasets,
        listed(names, len(names)) if names else "",
        spec.selection.region or (reports[0].extent if reports else None),
        listed(months, 11) if 0 < len(months) < 12 else "",
        list(setting.preprocessing(spec, list(zip(names or unnamed, removed, strict=True)))),
        resources.find(connection, "classification", row.spec.get("merged_from") or ""),
        study,
        _ranks(connection, study, row.id) if study else None,
    )


def _ranks(connection: Connection, study: Row[Any], id: str) -> Ranks | None:
    if not resources.find(connection, "evaluation", study.result["evaluation"]):
        return None
    for table in rank_tables(evaluations.get(connection, study.result["evaluation"])):
        for result, ranks in table.rows:
            if result.classification == id:
                held = {name: rank for name, rank in zip(table.head, ranks, strict=True) if rank}
                return Ranks(table.caption, held, len(table.rows))
    return None
