"""Text that a database or a JSON answer cannot hold: NUL, and halves of characters."""

import re

UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)
