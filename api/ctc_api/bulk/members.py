"""Runs in long form, as CSV or Parquet: a row for each run, day and member."""

import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row

from ctc_api.schemas.desk.runs import is_real
from ctc_engine.classification import regime_series
from ctc_engine.specs.forecast import zoned
from ctc_engine.specs.methods import METHODS, Method
from ctc_engine.text import exports
from ctc_engine.text.runs import member_columns
from ctc_store.records.days import catalogues

_COLUMNS = "system", "start", "date", "lead_days", "member", "type", "name", "arrived_at", "typed_by"


class Members:
    def __init__(self, connection: Connection, classification: Row[Any]) -> None:
        self._names = [info.name for info in catalogues.get_types(connection, classification.id)]
        regimes = regime_series.indexed(classification.spec)
        # With a threshold, the last type is "No regime", which has no index.
        indexed = len(self._names) - (regimes.threshold is not None) if regimes else 0
        method = METHODS.get(classification.spec.get("method", {}).get("name"), Method)
        self._indexed = [*map(str, range(1, indexed + 1)), *method.member_indices]
        self._columns = [*_COLUMNS, *(f"index_{name}" for name in self._indexed)]
        self._is_real = is_real(classification)

    def as_csv(self, runs: Iterable[dict[str, Any]]) -> Iterator[str]:
        return exports.columns_as_csv(self._columns, map(self._of, runs))

    def as_parquet(self, runs: Iterable[dict[str, Any]]) -> Iterator[bytes]:
        from arro3.core import Array, DataType, Field, RecordBatch, Schema, Table
        from arro3.io import write_parquet

        plain = dict.fromkeys(self._columns, DataType.float64())
        plain |= dict.fromkeys(_COLUMNS, DataType.string())
        plain |= dict.fromkeys(["lead_days", "member", "type"], DataType.int32())
        moment = DataType.timestamp("ms", tz="UTC")
        # Parquet's dates have no 30 February.
        dated = {"start": moment, "date": DataType.date32()} if self._is_real else {}
        words = dict.fromkeys(
            ["system", "name", "typed_by"], DataType.dictionary(DataType.int16(), DataType.string())
        )
        schema = Schema([Field(*pair) for pair in (plain | words | dated | {"arrived_at": moment}).items()])

        def batch(run: dict[str, Any]) -> RecordBatch:
            columns = self._of(run)
            arrays = [Array(columns[name], plain[name]).cast(schema.field(name).type) for name in plain]
            return RecordBatch.from_arrays(arrays, schema=schema)

        file = io.BytesIO()
        write_parquet(Table.from_batches(list(map(batch, runs)), schema=schema), file, compression="zstd(3)")
        yield file.getvalue()

    def _of(self, run: dict[str, Any]) -> dict[str, list[Any]]:
        arrived = datetime.fromtimestamp(run["arrived_at"], UTC).isoformat(timespec="milliseconds")
        times = {"start": zoned(run["start"]), "arrived_at": arrived.replace("+00:00", "Z")}
        return member_columns(run | times, self._names, self._indexed)
