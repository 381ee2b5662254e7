from functools import cache

import pandas as pd
import pytest

from ctc_engine.readers import Source, read
from tests.engine.fields import grainy, noise


@pytest.fixture(scope="session")
def record(shared):
    """Reads the real file whose name holds these words."""

    @cache
    def named(words):
        (path,) = (shared / "data").glob(f"*/*{words}*")
        return read([Source(path, path.name)])

    return named


@pytest.fixture(scope="session")
def era(record):
    return record("weurope_msl")


@pytest.fixture(scope="session")
def cost733(shared):
    """cost733class's catalogues of the `ncep_europe` record."""
    first, more = (
        pd.read_csv(shared / f"reference/cost733class_ncep_europe{end}.csv") for end in ("", "_more")
    )
    return first.merge(more)


@pytest.fixture(scope="session", params=["real", "smooth", "grainy", "white", "few_days"])
def any_field(request):
    """One field for each way through the reduction: kept whole, shrunk, corrected, tabled, and wide."""
    if request.param == "real":
        return request.getfixturevalue("record")("ncep_europe")
    shapes = {"smooth": (1200, 50, 70, 6), "white": (500, 36, 40), "few_days": (60, 50, 60, 4)}
    return grainy(0.01) if request.param == "grainy" else noise(*shapes[request.param])
