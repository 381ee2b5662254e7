"""A type by its number and its name, where a result holds only the name."""

from collections.abc import Sequence

from ctc_engine.specs.classification import TypeInfo


def title(number: int, name: str | None) -> str:
    """For a table or a figure: "2: Blocking"."""
    return TypeInfo(type=number, name=name or f"Type {number}", days=0, frequency=0, character=None).title


def titles(names: Sequence[str]) -> list[str]:
    return [title(number, name) for number, name in enumerate(names, 1)]


def in_words(number: int, name: str | None) -> str:
    """For a sentence, which a colon would break: Type 2 "Blocking"."""
    plain = f"Type {number}"
    return plain if name in (None, plain) else f'{plain} "{name}"'
