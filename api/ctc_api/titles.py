"""What people see a resource called: its name, or else its method, file and region. Never its id."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from sqlalchemy import Connection, Row, Select, select

from ctc_engine.text.display import counted
from ctc_engine.text.titles import few, joined, method, preset, scope, typing
from ctc_store.db.tables import resources
from ctc_store.records.resources import datasets_of

_COLUMNS: Select[Any] = select(
    *resources.c["id", "kind", "name", "spec"],
    resources.c.result["classification"].as_string().label("classification"),
    resources.c.result["summary", "k"].as_integer().label("k"),
    resources.c.result["report", "extent"].label("extent"),
)
_SHOWN = 2
"""Of a list of files or models, no more are named."""


class Titles:
    """The first title that is asked for reads all the `expected`, with one query for each step back."""

    def __init__(self, connection: Connection, expected: Iterable[str] = ()) -> None:
        self._connection, self._expected = connection, expected
        self._rows: dict[str, Row[Any]] = {}

    def of(self, resource: Any) -> str:
        """Of a row, or of an answer of the API."""
        return resource.name or self.by_id(resource.id)

    def by_id(self, id: str) -> str:
        if id not in self._rows:
            self._read({id, *self._expected})
            self._expected = ()
        row = self._rows.get(id)
        return row.name or self._made_up(row) or row.kind.capitalize() if row else "Deleted"

    def _read(self, ids: set[str]) -> None:
        while ids := ids - self._rows.keys():
            rows = self._connection.execute(_COLUMNS.where(resources.c.id.in_(ids))).all()
            self._rows |= {row.id: row for row in rows}
            ids = {id for row in rows for id in _sources(row)}

    def _made_up(self, row: Row[Any]) -> str:
        spec = row.spec or {}
        match row.kind:
            case "dataset":
                level = spec.get("level") and f"{spec['level']:g} hPa"
                return joined(self._data(row.id), spec.get("variable"), level, scope(spec))
            case "classification":
                return joined(self._types(row.id), self._training(spec))
            case "study":
                names = [method(one["name"]) for one in spec["methods"] or ()]
                return joined(few(names) or preset(spec["preset"]), self._training(spec))
            case "evaluation":
                members = spec["classifications"]
                compared = few([*map(self._types, members[:_SHOWN])], len(members))
                first, *others = (self._training(self._rows[id].spec) for id in members[:_SHOWN])
                return joined(compared, first if len(members) <= _SHOWN and {*others} <= {first} else None)
            case "impact" | "composite":
                lag = spec.get("lag") and f"lag {spec['lag']}"
                weather = f"{self._data(spec['dataset'])} by {self._types(row.classification)}"
                return joined(weather, scope(spec), lag)
            case "lamb_grid":
                return joined(f"{spec['k']} Lamb types", self._data(spec["dataset"]), scope(spec))
            case "projection":
                models = spec["datasets"]
                labels = [*models] if isinstance(models, dict) else [*map(self._data, models)]
                return f"{few(labels)} against {self._types(row.classification)}"
            case "assignment" if spec.get("dataset"):
                return self._data(spec["dataset"])
        return self._files(spec)

    def _types(self, id: str) -> str:
        """A classification in brief. An imported model has no method until it is read."""
        row = self._rows[id]
        if row.name or "method" not in row.spec:
            return row.name or "Imported model"
        if groups := row.spec.get("merge"):
            # A type that is in no group stays one of its own, so the groups may be fewer than the types.
            made = counted(row.k, "type") if row.k else counted(len(groups), "group")
            return f"{method(row.spec['method']['name'])}, merged into {made}"
        return typing(row.spec["method"], row.k)

    def _training(self, spec: Mapping[str, Any]) -> str:
        if not (datasets := datasets_of(spec)):
            return joined(self._files(spec), scope(spec.get("selection", {})))
        main = self._rows[datasets[0]]
        extent = main.extent or main.spec.get("region")
        return joined(few([*map(self._data, datasets)]), scope(spec["selection"], extent))

    def _data(self, id: str) -> str:
        """A dataset in brief."""
        return self._rows[id].name or self._files(self._rows[id].spec) or "Unnamed file"

    def _files(self, spec: Mapping[str, Any]) -> str:
        """An upload that nothing needs any more may be gone."""
        uploads = _uploads(spec)
        names = [row.name for row in map(self._rows.get, uploads[:_SHOWN]) if row and row.name]
        paths = [*(spec.get("paths") or ()), *(unquote(urlsplit(url).path) for url in spec.get("urls") or ())]
        return few(names or [PurePosixPath(path).name for path in paths], len(uploads))


def _uploads(spec: Mapping[str, Any]) -> list[str]:
    return spec.get("files") or ([spec["file"]] if spec.get("file") else [])


def _sources(row: Row[Any]) -> list[str]:
    """All that its title may draw on."""
    spec = row.spec or {}
    models = spec.get("datasets")
    return [
        *filter(None, [row.classification, spec.get("dataset")]),
        *spec.get("other_datasets", ()),
        *spec.get("classifications", ())[:_SHOWN],
        *(models if isinstance(models, list) else ()),
        *_uploads(spec)[:_SHOWN],
    ]
