import pytest

from ctc_engine.readers import Source
from ctc_engine.readers.tables import read_table
from ctc_engine.specs.dataset import DatasetSpec, Limits


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Source(tmp_path / name, name)

    return save


@pytest.fixture
def read(saved):
    """Reads texts as a.csv, b.csv and so on. Other keywords are the `table` spec's."""

    def read(*texts, variable=None, period=None, limits=None, **table):
        sources = [saved(text, f"{name}.csv") for name, text in zip("abc", texts, strict=False)]
        spec = DatasetSpec(variable=variable, period=period, table=table)
        return read_table(sources, spec, limits or Limits())

    return read
