"""A type by its number and its name, where a result holds only the name."""

from collections.abc import Sequence


def title(number: int, name: str | None) -> str:
    """For a table or a figure, as short as it can be with both: "2: Blocking"."""
    plain = f"Type {number}"
    return plain if name in (None, plain) else f"{number}: {name}"


def titles(names: Sequence[str]) -> list[str]:
    return [title(number, name) for number, name in enumerate(names, 1)]


def in_words(number: int, name: str | None) -> str:
    """For a sentence, which a colon would break: Type 2 "Blocking"."""
    plain = f"Type {number}"
    return plain if name in (None, plain) else f'{plain} "{name}"'
