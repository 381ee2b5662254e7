"""An upload."""

from api.schemas.answers import Stored


class File(Stored):
    name: str | None
    size: int
