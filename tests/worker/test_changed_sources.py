"""A file in the import folder that changes between the reading of its dates and of its maps."""

import os
import shutil

import pytest

import ctc_engine as ctc
from ctc_engine.errors import InputError
from ctc_engine.readers.load.record import Record
from ctc_store.settings import Settings
from ctc_worker.handlers import HANDLERS
from ctc_worker.orders import Order, Resource
from tests.operation import WEATHER, dated, ensemble


def renamed_over(new, old):
    new.replace(old)


def written_over(new, old):
    then = old.stat()
    shutil.copyfile(new, old)
    os.utime(old, ns=(then.st_atime_ns, then.st_mtime_ns))


def cut_short(new, old):
    old.write_bytes(new.read_bytes()[:100])


@pytest.mark.parametrize("change", [renamed_over, written_over, cut_short])
@pytest.mark.parametrize("kind", ["dataset", "assignment", "forecast"])
def test_the_job_notices(tmp_path, monkeypatch, kind, change):
    def resource(kind, spec, result):
        return Resource(id=kind, kind=kind, name=None, spec=spec, result=result, path=tmp_path)

    old, new = tmp_path / "today.nc", tmp_path / "next.nc"
    for path, start, rows in (old, "2002-01-01", [0, 1]), (new, "2002-01-02", [2, 3]):
        (ensemble(start, [rows]) if kind == "forecast" else dated(WEATHER[rows], start)).to_netcdf(path)
    ctc.fit(WEATHER[:40], "ward", k=2).save(tmp_path / "model.nc")
    main = resource(kind, {"paths": [old.name]}, {"classification": "model"})
    inputs = {"model": resource("classification", {}, {})}
    order = Order(job="job", attempt=1, queue="quick", main=main, parts=[], inputs=inputs, scratch=tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert HANDLERS[kind](order, Settings(import_dir=tmp_path))

    shutil.rmtree(tmp_path / "variable0", ignore_errors=True)
    load = Record.load
    monkeypatch.setattr(Record, "load", lambda *given: change(new, old) or load(*given))
    with pytest.raises(InputError, match="was changed or replaced") as caught:
        HANDLERS[kind](order, Settings(import_dir=tmp_path))
    assert caught.value.code == "source_changed"
