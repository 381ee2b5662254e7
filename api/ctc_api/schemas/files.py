"""An upload."""

from ctc_api.schemas.answers import Stored


class File(Stored):
    name: str | None
    size: int
