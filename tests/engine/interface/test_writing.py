import os
import resource
from contextlib import contextmanager

import pytest

import ctc_engine as ctc
from ctc_engine.synthetic import pressure


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(pressure(days=60, step=5), "ward", k=3)


@pytest.fixture(autouse=True)
def quick_pages(monkeypatch):
    monkeypatch.setattr("ctc_engine.report._picture", lambda *_, **__: None)


@contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("call", ["save", "report", "findings"])
def test_a_failed_write_leaves_the_earlier_file_whole(fitted, tmp_path, call):
    write = ctc.evaluate(fitted).report if call == "findings" else getattr(fitted, call)
    write(path := tmp_path / "kept")
    earlier = path.read_bytes()
    with pytest.raises(OSError, match="kept"), files_of_at_most(len(earlier) // 2):
        write(path)
    assert {one: one.read_bytes() for one in tmp_path.iterdir()} == {path: earlier}


def test_a_file_is_replaced_through_its_link_with_its_mode_and_under_its_reader(fitted, tmp_path):
    fitted.renamed({1: "Earlier"}).save(path := tmp_path / "model.nc")
    earlier = path.read_bytes()
    path.chmod(0o640)
    (link := tmp_path / "latest.nc").symlink_to(path)
    with path.open() as reader:
        fitted.save(link)
        assert reader.buffer.read() == earlier != path.read_bytes()
    assert ctc.load(path).summary == fitted.summary
    assert (link.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize(
    "write", [pressure(days=60, step=5).to_netcdf, lambda path: path.write_text("Notes")]
)
def test_a_file_that_is_no_model_is_neither_replaced_by_one_nor_loaded(fitted, tmp_path, write):
    write(path := tmp_path / "msl.nc")
    earlier = path.read_bytes()
    for call in fitted.save, ctc.load:
        with pytest.raises(ctc.InputError, match=r"msl\.nc.* is no"):
            call(path)
    assert path.read_bytes() == earlier


def test_a_model_takes_the_place_of_an_empty_temporary_file(fitted, tmp_path):
    (path := tmp_path / "model.nc").touch()
    fitted.save(path)
    assert ctc.load(path).summary == fitted.summary


def test_a_report_can_go_to_a_pipe(fitted, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        fitted.report(pipe)
        assert b"</html>" in reader.read()
