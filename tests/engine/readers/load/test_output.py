import tempfile

import numpy as np

from ctc_engine.readers.load import output
from tests.engine.fields import run
from tests.engine.readers.files import record


def test_a_field_too_large_for_memory_is_mapped_from_a_file_that_has_no_name(
    files, monkeypatch, tmp_path_factory
):
    data, scratch = record(range(0, 24 * 60, 24)), tmp_path_factory.mktemp("scratch")
    held = files.read(data)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(output, "_SMALL_BYTES", 0)
    assert not isinstance(files.read(data).values, np.memmap)
    monkeypatch.setattr(output, "_free_bytes", lambda: held.values.nbytes)
    mapped = files.read(data)
    assert isinstance(mapped.values, np.memmap)
    assert not list(scratch.iterdir())
    assert (run(mapped, "ward", k=4).catalogue.types == run(held, "ward", k=4).catalogue.types).all()
