"""A table's cells, and errors that point into it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.tables.headings import key
from ctc_engine.readers.tables.spelling import tidy


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    cells: pd.DataFrame
    """A file's strings by line number, or a pandas object's own values by position."""
    separator: str = ""
    titles: str = ""
    notes: list[str] = field(default_factory=list)
    """Each step of the reading adds its own."""

    @property
    def place(self) -> str:
        return f"{self.file}, {'line' if self.separator else 'row'}"

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.cells if re.fullmatch(pattern, key(name))]

    def column(self, name: str, field: str) -> str:
        """The heading that a field of the spec means."""
        exact = [heading for heading in self.cells if heading.casefold() == tidy(name).casefold()]
        if len(found := exact or self.named(re.escape(key(name)))) != 1:
            detail = f"`{field}` names `{name}`, but the columns are {listing(self.cells)}."
            raise self.error("unknown_column", detail)
        return found[0]

    def text(self, column: str) -> pd.Series:
        which, distinct = pd.factorize(self.cells[column], use_na_sentinel=False)
        return pd.Series(pd.Index(map(tidy, distinct), object)[which], self.cells.index, name=column)

    def error(self, code: str, detail: str) -> InputError:
        return InputError(code, f"{self.file}: {detail}")

    def first(self, where: pd.Series | pd.DataFrame) -> str:
        """The first of these cells, as a sentence's subject. A series is named after its column."""
        marked = pd.DataFrame(where)
        column = marked.loc[line := marked.any(axis=1).idxmax()].idxmax()
        return f"{self.place} {line}: `{str(self.cells.at[line, column])[:60]}` in column `{column}`"

    def refuse(self, where: pd.Series | pd.DataFrame, code: str, detail: str) -> None:
        """Raises if there is any such cell."""
        if where.to_numpy().any():
            raise InputError(code, f"{self.first(where)} {detail}")


def listing(names: Iterable[str]) -> str:
    shown = [f"`{name[:60]}`" for name in names]
    return ", ".join(shown[:12]) + (f" and {len(shown) - 12:,} more" if len(shown) > 12 else "")
