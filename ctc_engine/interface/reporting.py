"""What every report shares: the settings that it ends with, and its writing."""

from os import PathLike
from typing import Any

from pydantic_core import to_jsonable_python

from ctc_engine.classification import model_file
from ctc_engine.data.field import Field
from ctc_engine.data.stations import Stations
from ctc_engine.interface.writing import replacing


def settings_of(spec: object, data: Field | Stations | None, **more: object) -> dict[str, Any]:
    """All that is needed to make a result again, as JSON. Any part may be a pydantic model."""
    parts = {"spec": spec, "dataset": data and data.report(), **more, "software": model_file.software()}
    return to_jsonable_python(parts, by_alias=False)


def write_report(path: str | PathLike[str], page: str) -> None:
    with replacing(path) as draft:
        draft.write_text(page, "utf-8")
