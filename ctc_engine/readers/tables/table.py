"""A table as strings, and errors that point into it."""

import re
from dataclasses import dataclass

import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.tables.headings import key


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    cells: pd.DataFrame
    """Stripped strings under the file's own headings, indexed by line number. Nothing is taken as missing."""
    separator: str
    titles: list[str]
    """The lines above the rows."""
    notes: list[str]

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.cells if re.fullmatch(pattern, key(name))]

    def column(self, name: str, field: str) -> str:
        """The heading that a field of the spec means."""
        exact = [heading for heading in self.cells if heading.casefold() == name.strip().casefold()]
        found = exact or self.named(re.escape(key(name)))
        if len(found) != 1:
            detail = f"`{field}` names `{name}`, but the columns are {listing(self.cells)}."
            raise self.error("unknown_column", detail)
        return found[0]

    def error(self, code: str, detail: str) -> InputError:
        return InputError(code, f"{self.file}: {detail}")

    def fault(self, code: str, line: int, column: str, detail: str) -> InputError:
        """`detail` goes on from the cell's text."""
        text = self.cells.at[line, column][:60]
        return InputError(code, f"{self.file}, line {line}: `{text}` in column `{column}` {detail}")


def listing(names: pd.DataFrame | list[str]) -> str:
    shown = [f"`{name[:60]}`" for name in names]
    return ", ".join(shown[:12]) + (f" and {len(shown) - 12:,} more" if len(shown) > 12 else "")
