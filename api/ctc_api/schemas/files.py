"""An upload."""

from ctc_api.schemas.answers import Stored


class Upload(Stored):
    name: str | None
    size: int
