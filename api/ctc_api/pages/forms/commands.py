"""The `ctc` command that does what a request does, with the files by the names that they were sent under."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Connection

from ctc_store.records import resources

Fields = dict[str, Any]
_OPTIONS = {
    "preset": "--preset",
    "method.name": "--method",
    "method.k": "-k",
    "method.rows": "--rows",
    "method.cols": "--cols",
    "seed": "--seed",
}


class _NoCommand(Exception):
    """A command cannot say all of this request."""


def matching(
    connection: Connection, form: str, body: Fields, classification: str | None, server: str
) -> str | None:
    """`body` is a valid request. One option stands on each line."""
    try:
        lines = list(_Writer(connection).lines(form, dict(body), str(classification), server))
    except _NoCommand:
        return None
    return " \\\n  ".join(map(shlex.join, lines))


class _Writer:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def lines(self, form: str, body: Fields, classification: str, server: str) -> Iterator[list[str]]:
        body.pop("name", None)
        if form == "dataset":
            yield ["ctc", "inspect", *self._files(body)]
            yield from _each("--read", body)
        elif form == "forecast" or body.get("publish"):
            if body.get("paths") or body.get("urls") or body.get("model_climatology"):
                raise _NoCommand
            yield ["ctc", "push", *self._files(body)]
            yield ["--to", classification, "--as", body.pop("publish", "forecast"), "--url", server]
            yield from _each("--set", body)
        elif form in ("classification", "study"):
            yield from self._fitting("classify" if form == "classification" else form, body)
        else:
            raise _NoCommand

    def _fitting(self, command: str, body: Fields) -> Iterator[list[str]]:
        reading = self._reading(body.pop("dataset"))
        yield ["ctc", command, *self._files(reading)]
        yield ["--out", "results"]
        yield from _each("--read", reading)
        for other in map(self._reading, body.pop("other_datasets", [])):
            # The command would give it the main variable's.
            if any(name in reading and name not in other for name in ("region", "period")):
                raise _NoCommand
            yield ["--other", self._with_settings(other)]
        for surface in map(dict, body.pop("surface", [])):
            yield ["--surface", self._with_settings(self._reading(surface.pop("dataset")) | _stated(surface))]
        for name in "catalogue", "patterns":
            if upload := body.pop(name, None):
                yield [f"--{name}", *self._files({"files": [upload]})]
        if body.pop("match", None):
            yield ["--match", "model.nc"]
        for path, value in _flat(body):
            if path == "selection.months" and value:
                yield ["--months", ",".join(map(str, value))]
            elif path in _OPTIONS and value is not None:
                yield [_OPTIONS[path], str(value)]
            else:
                yield ["--set", _setting(path, value)]

    def _reading(self, dataset: str) -> Fields:
        if not (row := resources.find(self._connection, "dataset", dataset)):
            raise _NoCommand
        return _stated(row.spec | {"name": None})

    def _files(self, fields: Fields) -> list[str]:
        """They are taken out of the fields."""
        uploads = [resources.find(self._connection, "file", id) for id in fields.pop("files", None) or ()]
        names = [(upload and upload.name) or "FILE" for upload in uploads]
        names += [*(fields.pop("paths", None) or ()), *(fields.pop("urls", None) or ())]
        if not names:
            raise _NoCommand
        return [f"./{name}" if name.startswith("-") else name for name in names]

    def _with_settings(self, reading: Fields) -> str:
        file, *more = self._files(reading)
        if more:
            raise _NoCommand
        return " ".join([file, *(_setting(*pair) for pair in _flat(reading))])


def _stated(fields: Mapping[str, Any]) -> Fields:
    inner = {name: _stated(one) if isinstance(one, dict) else one for name, one in fields.items()}
    return {name: one for name, one in inner.items() if one not in (None, [])}


def _each(option: str, fields: Fields) -> list[list[str]]:
    return [[option, _setting(*pair)] for pair in _flat(fields)]


def _flat(fields: Fields, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, dict) and value and all(map(str.isidentifier, value)):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _setting(path: str, value: Any) -> str:
    """A plain word needs no quotes, unless JSON would read it as something else."""
    is_word = (
        isinstance(value, str)
        and value.isidentifier()
        and value not in ("true", "false", "null", "NaN", "Infinity")
    )
    return f"{path}={value if is_word else json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"
