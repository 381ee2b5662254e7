"""The forms of ids, names and globs."""

from typing import Annotated

from pydantic import Field

ID_PATTERN = r"^[A-Za-z0-9_.-]{1,128}$"
WORD_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
PRINTABLE = r"^[^\x00-\x1f\x7f\ufffe\uffff]+$"  # The last two cannot be written in SVG.
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Name = Annotated[str, Field(max_length=255, pattern=PRINTABLE)]
Glob = Annotated[str, Field(max_length=1024, pattern=PRINTABLE)]
