"""Files that an option names together with their own settings, as in `--surface 'rain.txt units=mm'`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from glob import glob
from pathlib import Path
from typing import Any

import typer

import ctc_engine as ctc
from ctc_cli import options
from ctc_engine import progress
from ctc_engine.data.field import Field
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.interface.data import sources
from ctc_engine.specs.address import shown
from ctc_engine.specs.evaluation import SurfaceSpec

_SETTING = r"[a-z_.]+="
_BEFORE_A_SETTING = re.compile(rf"\s+(?={_SETTING})")
"""So that a path or a value may hold spaces, and needs no quotes of its own."""


@dataclass(frozen=True)
class Input:
    files: list[str]
    """Paths, patterns or addresses."""
    reading: options.Reading = field(default_factory=dict)

    def __post_init__(self) -> None:
        for text in self.files:
            if re.match(_SETTING, text) and not _is_there(text):
                raise typer.BadParameter(
                    f"no file is called {text}. A setting of --surface or --other goes in one pair of quotes "
                    f"with its file, as in 'FILE {text}'"
                )


@dataclass(frozen=True)
class Surface(Input):
    by: str | None = None


def variables(files: list[str], reading: options.Reading, others: Sequence[str] | None) -> list[Input]:
    """The main one first. The others share its box and period, unless they have their own."""
    shared = {name: reading[name] for name in ("region", "period") if name in reading}
    parsed = (_parsed(text, "--other") for text in others or [])
    return [Input(files, reading), *(Input([path], options.checked(shared | own)) for path, own in parsed)]


def further(texts: Sequence[str] | None, option: str = "--other") -> list[Input]:
    """With their own fields alone."""
    parsed = (_parsed(text, option) for text in texts or [])
    return [Input([path], options.checked(own)) for path, own in parsed]


def surfaces(texts: Sequence[str] | None) -> dict[str, Surface]:
    """By `name=`, or else by path. A path that is given twice keeps its settings in its name."""
    parsed = {text: _parsed(text, "--surface") for text in texts or []}
    uses = Counter(shown(path) for path, own in parsed.values() if "name" not in own)
    found: dict[str, Surface] = {}
    for text, (path, own) in parsed.items():
        name = str(
            own.pop("name", shown(path) if uses[shown(path)] == 1 else text.replace(path, shown(path)))
        )
        if name in found:
            raise InputError("repeated_name", f"Two surfaces are called {name}. Give each its own `name`.")
        by = SurfaceSpec(by=own.pop("by", None)).by
        found[name] = Surface([path], options.checked(own), by)
    return found


def models(texts: Sequence[str], reading: options.Reading) -> dict[str, Input]:
    """By `label=`, or else by path. Those of one label are one model's runs, and are read together."""
    found: dict[str, Input] = {}
    for text in texts:
        path, own = _parsed(text, "FILE")
        label = str(own.pop("label", text.replace(path, shown(path))))
        model = found.setdefault(label, Input([], options.checked(reading | own)))
        if model.reading != reading | own:
            raise InputError(
                "mixed_settings", f"The files of {label} are read together. Give each the same settings."
            )
        found[label] = Input([*model.files, path], model.reading)
    return found


def paths(given: Iterable[Input]) -> list[Path]:
    return [source.path for one in given for source in sources(one.files) if not source.address]


def read(given: Sequence[Input]) -> list[Field | Stations]:
    return [ctc.read(one.files, **one.reading) for one in progress.steps(given)]


def read_surfaces(given: dict[str, Surface]) -> dict[str, dict[str, Any]]:
    """As `ctc.evaluate` takes them. Only their box is read, so it needs no second mention."""
    found = zip(given.items(), read(list(given.values())), strict=True)
    return {name: {"data": data, "by": surface.by} for (name, surface), data in found}


def notes(variables: Sequence[Field | Stations], surfaces: dict[str, dict[str, Any]]) -> Iterator[str]:
    """What reading them chose, converted or left out. Each but the main variable's says whose it is."""
    named = [(one.variable, one) for one in variables[1:]]
    yield from variables[0].report().notes
    for name, data in *named, *((name, one["data"]) for name, one in surfaces.items()):
        yield from (f"{name}: {note}" for note in data.report().notes)


def _is_there(text: str) -> bool:
    return os.path.lexists(text) or bool(glob(text, recursive=True))  # noqa: PTH207


def _parsed(text: str, option: str) -> tuple[str, dict[str, Any]]:
    if _is_there(text):
        return text, {}
    path, *settings = _BEFORE_A_SETTING.split(text.strip())
    if not path:
        raise typer.BadParameter("it is empty; give a file", param_hint=option)
    own = options.spec({}, settings)
    if "region" in own and not isinstance(own["region"], dict):
        own["region"] = options.box(str(own["region"]), option)
    return path, own
