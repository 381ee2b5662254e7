"""One name or number, typed in several ways."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")
_FLOAT = re.compile(r"(-?\d+)(?:\.|,(?!000$))0+|\d\.(\d+)[eE]\+(\d\d?)")
# A sign, and a mark between digits, tell names apart: NAO+ and NAO-, or 1.12 and 11.2.
_SLIPS = re.compile(r"[\u0300-\u036f\s]|(?<=[^\W\d])[\W_]+(?=[^\W\d])|[.,;:*](?!\d)|^0+(?=\d)")


def tidy(cell: object) -> str:
    """As text, without what cannot be seen, and with a whole number's `.0` taken off."""
    text = "" if pd.isna(cell) is True else unicodedata.normalize("NFC", _INVISIBLE.sub("", str(cell)))
    if match := _FLOAT.fullmatch(text := " ".join(text.split())):
        # An exponent beyond the digits means that some were lost.
        return match[1] or (f"{float(text):.15g}" if len(match[2]) >= int(match[3]) else text)
    return text


def lookalikes(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names that differ only in case, accents, punctuation or leading zeros."""
    seen: dict[str, str] = {}
    for name in names:
        plain = _SLIPS.sub("", unicodedata.normalize("NFKD", name).casefold())
        if (first := seen.setdefault(plain, name)) != name:
            return first, name
    return None
