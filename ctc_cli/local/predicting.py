"""`ctc assign` and `forecast`."""

from pathlib import Path
from typing import Any

import pandas as pd

import ctc_engine as ctc
from ctc_cli import lines
from ctc_cli.local.inputs import Input
from ctc_cli.local.results import saving
from ctc_engine.specs.address import shown
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.forecast import ForecastSpec
from ctc_engine.text import exports
from ctc_engine.text.display import counted
from ctc_engine.text.runs import run_rows

_DAYS, _FORECAST = "days.csv", "forecast.csv"


def assign(
    model: str, data: Input, others: list[Input], earlier: list[str], given: dict[str, Any], out: Path | None
) -> None:
    if AssignmentSpec.model_validate(given).publish:
        raise ctc.InputError("no_server", "Only a server has a catalogue to publish to. Use `ctc push`.")
    with saving(out, [_DAYS], [Input([model, *earlier]), data, *others], "assignment") as save:
        fitted = ctc.load(model)
        files = _files(fitted, data, others)
        table = fitted.assign(
            files, own_reference=given.get("own_reference"), earlier=earlier or None, **data.reading
        )
        days = _days(table)
        save({_DAYS: exports.days_as_csv(days)})
    lines.notes(table.attrs["summary"].notes)
    if out:
        print(f"Wrote {_DAYS} to {out}. Days read: {len(days)}, with a type: {table['type'].count()}")
    else:
        for day in days:
            lines.day(day)


def forecast(
    model: str,
    data: Input,
    others: list[Input],
    past: list[str],
    earlier: list[str],
    given: dict[str, Any],
    out: Path | None,
) -> None:
    spec = ForecastSpec.model_validate(given).model_dump()
    with saving(out, [_FORECAST], [Input([model, *past, *earlier]), data, *others], "forecast") as save:
        fitted = ctc.load(model)
        files = _files(fitted, data, others)
        table = fitted.forecast(
            files, model_climatology=past or None, earlier=earlier or None, **spec, **data.reading
        )
        runs = [run.model_dump(mode="json") for run in table.attrs["runs"]]
        rows = forecast_rows(table)
        save({_FORECAST: exports.table_as_csv(rows)})
    lines.notes(note for run in runs for note in run["notes"])
    if out:
        print(f"Wrote {_FORECAST} to {out}. Days: {len(rows)}")
    else:
        for run in runs:
            lines.run(run)


def forecast_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    runs = [run.model_dump(mode="json") for run in table.attrs["runs"]]
    return [row | {"flags": exports.FLAG_SEPARATOR.join(row["flags"])} for row in run_rows(runs)]


def _files(fitted: ctc.Fitted, data: Input, others: list[Input]) -> list[str]:
    """The model finds each of its variables among them all, so `--other` may only repeat what it knows."""
    known = [
        {"variable": one.variable, "quantity": one.quantity.name, "level": one.quantity.level}
        for one in fitted.classification.model.preparation.variables[1:]
    ]
    if len(others) > len(known):
        has = counted(len(known), "further variable")
        raise ctc.InputError("wrong_quantity", f"The model has {has}, and --other gives {len(others)}.")
    for other in others:
        if not any(all(one.get(name) == value for name, value in other.reading.items()) for one in known):
            raise ctc.InputError(
                "several_variables",
                f"--other {shown(other.files[0])}: The model finds its variables in new files itself, so "
                "only its own `variable`, `quantity` and `level` may be set. Leave out the file's settings.",
            )
    return list(dict.fromkeys(file for one in (data, *others) for file in one.files))


def _days(table: pd.DataFrame) -> list[exports.Day]:
    """In the server's shape, so that the files and the lines are the same as its own."""
    indices = table.columns.drop([*exports.DAY_KEYS[1:], "name"])
    days = table.astype(object).where(table.notna(), None).to_dict("records")
    for date, day in zip(table.index, days, strict=True):
        day["date"] = f"{date.year:04}-{date.month:02}-{date.day:02}"
        day["indices"] = {name: day.pop(name) for name in indices}
    return days
