"""One name or number, typed in several ways."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_FLOAT = re.compile(r"(-?\d+)(?:\.|,(?!000$))0+|\d\.(\d+)[eE]\+(\d\d?)")
_MARKUP = r"<[^<>]*>|&\w+;|\x1b\[[\d;]*m|[\x00-\x20\u200c\u200d\u0300-\u036f]"
# A sign, and a mark between digits, tell names apart: NAO+ and NAO-, or 1.12 and 11.2.
_SLIPS = re.compile(_MARKUP + r"|(?<=[^\W\d])[^\w<&\x1b]+(?=[^\W\d])|(?<!\d)_|[.,;:*](?!\d)|^0+(?=\d)")


def tidy(cell: object) -> str:
    """As text, without what cannot be seen, and with a whole number's `.0` taken off."""
    if not (text := "" if pd.isna(cell) is True else str(cell)).isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if match := _FLOAT.fullmatch(text := " ".join(text.split())):
        # An exponent beyond the digits means that some were lost.
        return match[1] or (f"{float(text):.15g}" if len(match[2]) >= int(match[3]) else text)
    return text


def lookalikes(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names that differ only in case, accents, punctuation, markup or leading zeros."""
    seen: dict[str, str] = {}
    for name in names:
        plain = _SLIPS.sub("", unicodedata.normalize("NFKD", name).casefold())
        if (first := seen.setdefault(plain, name)) != name:
            return first, name
    return None
