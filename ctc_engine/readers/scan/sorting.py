"""Which of the files that came together hold data. A download brings notes, pictures and indexes too."""

import re
from collections.abc import Sequence

from ctc_engine.errors import InputError
from ctc_engine.readers import wording
from ctc_engine.readers.formats import detection
from ctc_engine.readers.maps import Source
from ctc_engine.readers.tables import is_table

_PAPERS = re.compile(
    r"(.*/)?((readme|licen[cs]e)([^./]*\.(txt|rst))?|\.DS_Store|\._[^/]*|Thumbs\.db"
    r"|[^/]*\.(json|xml|ya?ml|png|jpe?g|gif|svg|pdf|docx?|md|html?|idx|index|inv|gbx\d|ncx\d|md5|sha\d+|log|py|sh))",
    re.I,
)
_OF_MAPS = re.compile(r".*\.(nc[34]?|cdf|netcdf|h(df)?5|gri?b[12]?)(\.gz)?", re.I)
"""Text under such a name is a download that failed."""


def holds_tables(files: Sequence[Source]) -> bool:
    """Whether text is all the data that there is."""
    data = [file for file in files if not _is_paper(file)] or files
    return all(map(is_text, data)) and bool(data)


def is_text(file: Source) -> bool:
    return is_table(file) and not detection.holds_maps(file)


def maps_among(files: Sequence[Source]) -> tuple[list[Source], list[str]]:
    """With a note on the others. What may be a damaged file of maps is kept, to be refused."""
    kept = [
        file
        for file in files
        if not (_is_paper(file) or (is_text(file) and not _OF_MAPS.fullmatch(file.name)))
    ]
    return _kept(files, kept or [file for file in files if not _is_paper(file)], "maps")


def tables_among(files: Sequence[Source]) -> tuple[list[Source], list[str]]:
    data = [file for file in files if not _is_paper(file)] or list(files)
    kept = [file for file in data if not detection.holds_maps(file)] or data
    if others := [file for file in kept if not is_text(file)]:
        raise InputError(
            "not_a_table",
            f"`table` is set, but {others[0].name} is not a table in text. With maps, leave out `table`; "
            "and save a spreadsheet as CSV.",
        )
    return _kept(files, kept, "table")


def _kept(files: Sequence[Source], kept: list[Source], what: str) -> tuple[list[Source], list[str]]:
    if not kept:
        raise InputError(
            "no_data", f"{wording.naming({f.name for f in files})}: It is no data file. Check the download."
        )
    others = {file.name for file in set(files) - set(kept)}
    return kept, [f"Passed over {wording.naming(others)}, with no {what} to read."] if others else []


def _is_paper(file: Source) -> bool:
    return bool(_PAPERS.fullmatch(file.name)) and not detection.holds_maps(file)
