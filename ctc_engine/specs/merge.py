"""Which types to merge into which named groups."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field, field_validator

from ctc_engine.errors import InputError
from ctc_engine.specs.base import Spec
from ctc_engine.specs.classification import LONGEST_TYPE_NAME, TypeInfo, is_type_name
from ctc_engine.specs.methods import MAX_TYPES


class Group(NamedTuple):
    name: str
    types: list[int]


class MergeSpec(Spec):
    merge: dict[str, Annotated[list[int | str], Field(min_length=1, max_length=MAX_TYPES)]] = Field(
        min_length=1,
        max_length=MAX_TYPES,
        description="Each group's name, and its types by number or by name. The groups are numbered in this "
        "order. A type that is left out follows as a group of its own, and keeps its name.",
    )

    @field_validator("merge")
    @classmethod
    def _named(cls, merge: dict[str, list[int | str]]) -> dict[str, list[int | str]]:
        if not all(is_type_name(name.strip()) for name in merge):
            raise ValueError(
                f"a group's name has 1 to {LONGEST_TYPE_NAME} characters, and no control characters"
            )
        return merge

    def groups(self, types: Sequence[TypeInfo]) -> list[Group]:
        """Those that it makes of these types, in the order of their numbers."""
        homes: dict[int, str] = {}
        groups = [
            Group(name.strip(), sorted({_number(one, types) for one in given}))
            for name, given in self.merge.items()
        ]
        for name, numbers in groups:
            if twice := [number for number in numbers if number in homes]:
                raise InputError(
                    "type_in_two_groups",
                    f"Type {twice[0]} is in both {homes[twice[0]]!r} and {name!r}. Keep it in one.",
                )
            homes |= dict.fromkeys(numbers, name)
        groups += [Group(info.name, [info.type]) for info in types if info.type not in homes]
        _require_distinct(groups, len(self.merge))
        if len(groups) < 2:
            raise InputError("one_group", "All the types would be one group. Make two or more.")
        return groups


def _number(given: int | str, types: Sequence[TypeInfo]) -> int:
    """Text is a name or a number. An imported catalogue's names may be other types' numbers."""
    text = given.strip().casefold() if isinstance(given, str) else f"number:{given}"
    named = [one for one in types if text in (one.name.casefold(), f"name:{one.name.casefold()}")]
    numbered = [one for one in types if text in (str(one.type), f"{one.type:02}", f"number:{one.type}")]
    if isinstance(given, str) and named and numbered and named != numbered:
        raise InputError(
            "ambiguous_type",
            f"{text} is the name of type {named[0].type}, and the number of the type called "
            f"{numbered[0].name!r}. Write name:{text} or number:{text}.",
        )
    if found := numbered or named:
        return found[0].type
    raise InputError(
        "unknown_type", f"There is no type {given!r}. Give a number from 1 to {len(types)}, or a type's name."
    )


def _require_distinct(groups: list[Group], named: int) -> None:
    for place, group in enumerate(groups[:named], 1):
        for number, other in enumerate(groups[place:], place + 1):
            if other.name.casefold() == group.name.casefold():
                who = "Another group" if number <= named else f"Type {other.types[0]}, which is in no group,"
                raise InputError("name_taken", f"{who} is called {other.name!r} too. Give each its own name.")
