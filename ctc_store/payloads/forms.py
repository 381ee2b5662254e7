"""The forms of ids, names, globs and addresses."""

from typing import Annotated

from pydantic import AfterValidator, Field

from ctc_engine.specs.address import without_credentials
from ctc_engine.specs.base import PRINTABLE

ID_PATTERN = r"^[A-Za-z0-9_.-]{1,128}$"
WORD_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Name = Annotated[str, Field(max_length=255, pattern=PRINTABLE)]
Glob = Annotated[str, Field(max_length=1024, pattern=PRINTABLE)]


def _fit_to_store(url: str) -> str:
    without_credentials(url)
    return url


Url = Annotated[str, Field(max_length=2048), AfterValidator(_fit_to_store)]
