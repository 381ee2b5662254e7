"""Figures, reports and renamed models: what describes one, and where it is kept once it is drawn."""

import hashlib
import secrets
import shutil
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, Literal, Self

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row

from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.style import Picture, Style
from ctc_engine.specs.trends import Trends
from ctc_engine.specs.verification import Skill
from ctc_engine.text.exports import Day
from ctc_store.files.volume import Volume, sync
from ctc_store.records.days import catalogues
from ctc_store.records.desk.forecasts import IssuedRun

_VERSION = version("ctc")
_MOST_KEPT = 256
"""For one resource. Styles have no end, and reading must not fill the disk."""


class Shown(BaseModel):
    """A classification, with its types as they are named now."""

    id: str
    folder: Path
    types: list[TypeInfo]

    @classmethod
    def of(cls, connection: Connection, volume: Volume, row: Row[Any]) -> Self:
        types = catalogues.get_types(connection, row.id)
        return cls(id=row.id, folder=volume.path_of(row), types=types)

    def drawing(self, **details: Any) -> "Drawing":
        return Drawing(of="classification", folder=self.folder, shown=[self], **details)


class DayMap(BaseModel, ser_json_bytes="base64"):
    """A published day brings its values, so that a revision is another drawing. A dataset never changes."""

    date: str
    values: bytes = b""
    datasets: list[Path] = Field([], exclude=True)
    """The folders that a training day is read from."""


class Drawing(BaseModel):
    """All that the content depends on, so that equal drawings may share a file."""

    of: Literal["classification", "evaluation", "composite", "impact", "projection", "lamb_grid"]
    format: Literal[Picture, "html", "nc"]
    folder: Path
    """That of the resource asked about, so that deleting the resource frees the drawing's space."""
    shown: list[Shown]
    evaluation: str | None = None
    run: IssuedRun | None = None
    skill: Skill | None = None
    trends: Trends | None = None
    part: str | None = None
    """The season, the model or the Lamb type that a figure shows alone."""
    day: DayMap | None = None
    days: list[Day] | None = None
    period: Period | None = None
    figure: str = ""
    type: int | None = None
    pair: tuple[str, str] | None = None
    style: Style = Style()
    title: str = ""
    settings: dict[str, Any] = {}

    def open(self) -> BinaryIO | None:
        try:
            return self.path.open("rb")
        except FileNotFoundError:
            return None

    def keep(self, content: bytes) -> None:
        """Save it in one step, and drop whatever was drawn under other names, or longest ago."""
        path = self.path
        for edition in self.folder.glob("drawn-*"):
            if edition != path.parent:
                shutil.rmtree(edition, ignore_errors=True)
        path.parent.mkdir(exist_ok=True)
        with suppress(FileNotFoundError):  # Another process is making room too.
            kept = sorted(path.parent.glob("*.*"), key=lambda file: file.stat().st_mtime)
            for old in kept[: 1 - _MOST_KEPT]:
                old.unlink()
        partial = path.with_name(secrets.token_hex(8))
        try:
            partial.write_bytes(content)
            sync(partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @property
    def key(self) -> str:
        """The same in every process, wherever the data folder is mounted."""
        return _digest(str(self.path.relative_to(self.folder.parent)))

    @cached_property
    def path(self) -> Path:
        edition = _digest(_VERSION + self.model_dump_json(include={"shown": {"__all__": {"types"}}}))
        name = _digest(self.model_dump_json(exclude={"folder", "shown"}))
        return self.folder / f"drawn-{edition}" / f"{name}.{self.format}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
