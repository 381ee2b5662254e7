"""A classification's types, days and runs: reading, renaming and withdrawing them."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ctc_client import addresses, encoding
from ctc_client.addresses import Reference, Resource
from ctc_client.encoding import When
from ctc_client.errors import ServiceError
from ctc_client.resources import Resources
from ctc_engine.specs.forecast import to_the_minute
from ctc_engine.text.runs import run_rows

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

    from ctc_engine.data.impacts import ImpactFigures

Instant = str | datetime | None


class Results(Resources):
    """`as_of`, a time with its zone, shows what was known then. `system` keeps to one system's forecasts."""

    def types(self, classification: Reference) -> "pd.DataFrame":
        """Each type's name, days, frequency and character, by its number."""
        return _frame(self._read(classification, "types")["types"], "type")

    def rename_type(self, classification: Reference, type: int, name: str) -> None:
        """No two types may share a name."""
        self.request("PATCH", addresses.under(classification, "types", type), {"name": name})

    def catalogue(
        self,
        classification: Reference,
        start: When | None = None,
        end: When | None = None,
        *,
        system: str | None = None,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """By date, ends included: final, else provisional, else forecast, else with a `reason`."""
        period = encoding.period(start, end)
        found = self._read(classification, "catalogue", system=system, as_of=as_of, **period)
        return _days(found["days"], found["calendar"])

    def day(
        self, classification: Reference, date: When, *, system: str | None = None, as_of: Instant = None
    ) -> dict[str, Any]:
        """One day of the catalogue."""
        return self._read(classification, "catalogue", encoding.day(date), system=system, as_of=as_of)

    def latest(self, classification: Reference, *, as_of: Instant = None) -> dict[str, Any]:
        """The newest analysed day, with its `age_days`."""
        return self._read(classification, "catalogue", "latest", as_of=as_of)

    def revisions(self, classification: Reference, date: When, *, as_of: Instant = None) -> "pd.DataFrame":
        """Each analysis of the day that has been in force, oldest first."""
        found = self._read(classification, "catalogue", encoding.day(date), "revisions", as_of=as_of)
        return _days(found["revisions"], self.get(found["classification"])["summary"]["calendar"])

    def life_cycles(
        self,
        classification: Reference,
        start: When | None = None,
        end: When | None = None,
        *,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """The regimes' life cycles that reach into a period, over training and published days."""
        from ctc_engine.data.frames import life_cycles_frame

        period = encoding.period(start, end)
        found = self._read(classification, "life_cycles", as_of=as_of, **period)
        return life_cycles_frame(found["life_cycles"], found["calendar"])

    def withdraw_day(self, classification: Reference, date: When) -> None:
        """Take back a published day. An earlier `as_of` still shows it."""
        self.request("DELETE", addresses.under(classification, "catalogue", encoding.day(date)))

    def days(self, assignment: Reference) -> "pd.DataFrame":
        """An assignment's days as they were typed, whatever the catalogue kept."""
        done = self._holding(assignment, "assignments", "days")
        return _days(done["days"], done["summary"]["calendar"])

    def runs(self, forecast: Reference) -> "pd.DataFrame":
        """A forecast's runs by start and date, with each type's probability. `attrs["runs"]` has the rest."""
        return _runs(self._holding(forecast, "forecasts", "runs")["runs"])

    def run(
        self,
        classification: Reference,
        system: str | None = None,
        start: When | None = None,
        *,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """One run that is in force, as `runs` gives it. Without a `start`, the preferred system's newest."""
        if start is None:
            return _runs([self._read(classification, "forecasts", "latest", system=system, as_of=as_of)])
        address = "runs", system or "default", encoding.run_start(start)
        return _runs([self._read(classification, *address, as_of=as_of)])

    def withdraw_run(self, classification: Reference, system: str, start: When) -> None:
        """Take back a run, with any that it replaced."""
        self.request("DELETE", addresses.under(classification, "runs", system, encoding.run_start(start)))

    def composites(self, resource: Reference) -> "xr.Dataset":
        """Each type's mean map and anomaly, of a classification or of a composite."""
        return self._netcdf(resource, "composites.nc")

    def impact(self, impact: Reference) -> "ImpactFigures":
        """An impact's `table`, `tests`, `change`, `summary` and `to_xarray()`, as in Python."""
        from ctc_engine.data.impacts import ImpactFigures

        return ImpactFigures(self._netcdf(self._holding(impact, "impacts", "summary"), "impact.nc"))

    def lamb_grid(self, lamb_grid: Reference) -> "xr.Dataset":
        """Types, gales and frequencies, as in Python. For a long record, `download` its `lamb_grid.nc`."""
        return self._netcdf(self._holding(lamb_grid, "lamb_grids", "summary"), "lamb_grid.nc")

    def table(self, evaluation: Reference, name: str = "metrics") -> "pd.DataFrame":
        """One table of an evaluation or a study, such as `metrics`, `separability` or `rankings`."""
        from ctc_engine.specs.evaluation import Evaluation
        from ctc_engine.text.tables import TABLES

        _require_table(name, TABLES)
        if addresses.collection_of(evaluation) == "studies":
            evaluation = self.get(evaluation)["evaluation"]
        found = Evaluation.model_validate(self._holding(evaluation, "evaluations", "results"))
        return _frame(list(TABLES[name](found)))

    def _netcdf(self, resource: Reference, name: str) -> "xr.Dataset":
        import xarray as xr

        with TemporaryDirectory() as folder:
            self.download(resource, name, path := Path(folder, name))
            return xr.load_dataset(path)

    def _read(self, classification: Reference, *parts: object, as_of: Instant = None, **query: Any) -> Any:
        path = addresses.under(classification, *parts)
        return self.request("GET", path, as_of=encoding.instant(as_of), **query)

    def _holding(self, resource: Reference, collection: str, field: str) -> Resource:
        """The resource in hand if it has this field, since one that was pushed is no longer on the server."""
        if addresses.collection_of(resource) != collection:
            raise ServiceError("not_found", f"{addresses.id_of(resource)} is not one of the {collection}.")
        return (
            dict(resource) if isinstance(resource, Mapping) and resource.get(field) else self.wait(resource)
        )


def _require_table(name: str, tables: Mapping[str, Any]) -> None:
    if name not in tables:
        raise ServiceError(
            "invalid_request", f"No table is called `{name}`. Choose from {', '.join(tables)}."
        )


def _days(days: list[dict[str, Any]], calendar: str) -> "pd.DataFrame":
    from ctc_engine.data.frames import days_frame

    return days_frame(days, calendar)


def _runs(found: list[dict[str, Any]]) -> "pd.DataFrame":
    """Indexed as `Fitted.forecast` is."""
    rows = [row | {"start": to_the_minute(row["start"])} for row in run_rows(found)]
    return _frame(rows, "start", "date", runs=found)


def _frame(rows: list[dict[str, Any]], /, *index: str, **attributes: Any) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows or dict.fromkeys(index, ()))
    frame.attrs = dict(attributes.items())
    return frame.set_index(list(index)) if index else frame
