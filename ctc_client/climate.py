"""Trends, and climate models."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ctc_client import addresses, encoding
from ctc_client.addresses import Reference, Resource, id_of
from ctc_client.computing import Computing
from ctc_client.encoding import When
from ctc_client.errors import ServiceError
from ctc_client.results import Instant, Results, _require_table

if TYPE_CHECKING:
    import pandas as pd


class Climate(Computing, Results):
    def trends(
        self,
        classification: Reference,
        start: When | None = None,
        end: When | None = None,
        *,
        table: str = "frequency",
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """By season and type, of the training days and the published ones. `attrs["findings"]` sums them up.

        The other tables are `persistence`, `seasons` and `transitions`.
        """
        from ctc_engine.specs.trends import Trends
        from ctc_engine.text.climate.trends import TABLES

        period = encoding.period(start, end)
        return _frame(TABLES, table, Trends(**self._read(classification, "trends", as_of=as_of, **period)))

    def project(
        self, classification: Reference, models: Mapping[str, Any] | Sequence[Reference], **fields: Any
    ) -> Resource:
        """Hold climate models against the training days. `projection` reads the results.

        Each label has a model's runs: datasets, or data to upload. A historical run and a scenario go in one
        list. A dict gives `data`, `files`, `paths` or `urls` together with the fields for reading them.
        The further keywords are `own_reference` and `periods`.
        """
        if isinstance(models, Mapping):
            datasets: Any = {label: self._runs_of(runs) for label, runs in models.items()}
        else:
            datasets = list(map(id_of, models))
        return self.submit(addresses.under(classification, "projections"), datasets=datasets, **fields)

    def projection(self, projection: Reference, table: str = "table") -> "pd.DataFrame":
        """A projection's biases by type, or its `change`, `models`, `agreement` or `transitions`."""
        from ctc_engine.specs.projection import Projection
        from ctc_engine.text.climate.projections import TABLES

        done = self._holding(projection, "projections", "table")
        if done.get("files_gone"):
            raise ServiceError("files_gone", f"The server has lost the files of {done['id']}. Post it again.")
        return _frame(TABLES, table, Projection(**done, own_reference=done["spec"]["own_reference"]))

    def _runs_of(self, runs: Any) -> Any:
        if isinstance(runs, dict) and "id" not in runs:
            return {name: value for name, value in runs.items() if name != "data"} | self._files(
                runs.get("data")
            )
        items = runs if isinstance(runs, list | tuple) else [runs]
        if all(isinstance(one, str | dict) and addresses.collection_of(one) == "datasets" for one in items):
            return list(map(id_of, items))
        return self._files(runs)


def _frame(tables: Mapping[str, Any], name: str, found: Any) -> "pd.DataFrame":
    from ctc_engine.data.frames import table_frame

    _require_table(name, tables)
    frame = table_frame(tables, name, found)
    frame.attrs = {"findings": found.findings, "notes": found.notes}
    return frame
