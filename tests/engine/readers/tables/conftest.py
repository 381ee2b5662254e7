import pytest

from ctc_engine.interface.objects import source_of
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
def read(saved, tmp_path):
    """Reads texts as a.csv, b.csv and so on, or by name, and pandas objects.

    Other keywords are the `table` spec's, but for those in `dataset`.
    """

    def read(*items, named=None, variable=None, period=None, limits=None, dataset=None, **table):
        files = dict(zip(("a.csv", "b.csv", "c.csv"), items, strict=False)) | (named or {})
        sources = [
            saved(item, name) if isinstance(item, str | bytes) else source_of(item, tmp_path / name)
            for name, item in files.items()
        ]
        spec = DatasetSpec(**{"variable": variable, "period": period, "table": table} | (dataset or {}))
        return read_table(sources, spec, limits or Limits())

    return read
