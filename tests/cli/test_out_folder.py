"""What `classify` and `study` may do to the folder that they write to."""

import hashlib
import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

import ctc_engine as ctc
from ctc_cli.local import classifying, inputs
from ctc_cli.local.inputs import Input
from ctc_engine.synthetic import pressure
from tests.service import Service

WEATHER = pressure(days=60, step=10)
OUT, MANIFEST = Path("out"), Path("out/.ctc-manifest.json")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ctc_engine.report._picture", lambda *_, **__: None)  # Drawing is slow.
    WEATHER.to_netcdf("msl.nc")


def classify(k=3, files=("msl.nc",), out=OUT, catalogue=None, report=False):
    method = {"name": "imported"} if catalogue else {"name": "ward", "k": k}
    own = {"catalogue": catalogue and str(catalogue), "patterns": None}
    classifying.classify([Input(list(map(str, files)))], {"method": method}, Path(out), own, report)


def study(k=(2, 3), surfaces=(), report=False):
    methods = [{"name": "ward", "k": list(k)}]
    weather = inputs.surfaces(list(map(str, surfaces)))
    classifying.study([Input(["msl.nc"])], {"methods": methods}, OUT, weather, report)


def contents(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def visible(folder=OUT):
    return {path.name for path in folder.iterdir()} - {MANIFEST.name}


def refused(run, cause, **options):
    """The run must fail before it reads any data, and change nothing."""
    before = contents()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ctc, "read", lambda *_, **__: pytest.fail("The work began"))
        with pytest.raises(ctc.InputError, match=cause) as refusal:
            run(**options)
    assert "another --out" in str(refusal.value)
    assert contents() == before


def test_an_input_that_is_named_like_a_result_is_refused():
    Path("msl.nc").rename("model.nc")
    refused(classify, r"model.nc \(input", files=["model.nc"], out=".")


def test_the_users_own_files_are_refused_by_name():
    OUT.mkdir()
    for name in "catalogue.csv", "runs.csv", "report.html":
        (OUT / name).write_text("Mine")
    refused(study, "catalogue.csv, report.html, runs.csv", report=True)


def test_a_result_that_this_run_reads_is_refused_however_it_is_named():
    classify()
    Path("soft.nc").symlink_to("out/composites.nc")
    Path("hard.nc").hardlink_to("out/composites.nc")
    for name in "out/comp*.nc", "soft.nc", "hard.nc":
        refused(classify, r"composites.nc \(input", files=["msl.nc", name])
    refused(classify, r"catalogue.csv \(input", catalogue=OUT / "catalogue.csv")
    refused(study, r"catalogue.csv \(input", surfaces=["out/*.csv"])


def test_a_result_that_the_user_has_edited_or_protected_is_refused():
    classify()
    ctc.load(OUT / "model.nc").renamed({1: "Blocking"}).save(OUT / "model.nc")
    (OUT / "catalogue.csv").chmod(0o444)
    refused(classify, r"catalogue.csv \(write-protected\); model.nc \(changed")


def test_a_rerun_removes_stale_results_and_nothing_else():
    study(k=[2, 3, 4, 5], report=True)
    (OUT / "02-ward-k-3/notes.txt").write_text("Mine")
    (OUT / "metrics.csv").write_text("Edited")
    classify(catalogue=OUT / "03-ward-k-4/catalogue.csv")
    assert {str(path.relative_to(OUT)) for path in contents(OUT) if path != MANIFEST} == {
        *("catalogue.csv", "composites.nc", "model.nc", "metrics.csv"),
        *("02-ward-k-3", "02-ward-k-3/notes.txt", "03-ward-k-4", "03-ward-k-4/catalogue.csv"),
    }


def test_links_in_the_folder_are_neither_followed_nor_replaced():
    study()
    for name in "02-ward-k-3", "metrics.csv":
        (OUT / name).symlink_to((OUT / name).rename(name).absolute())
    (OUT / "runs.csv").symlink_to("nowhere")
    refused(study, "metrics.csv, runs.csv.*02-ward-k-3/model.nc")
    classify()
    assert len(contents("02-ward-k-3")) == 3
    assert (OUT / "metrics.csv").is_symlink()


def test_a_rerun_through_a_link_keeps_modes_and_spares_a_reader():
    classify()
    Path("latest").symlink_to(OUT)
    (model := OUT / "model.nc").chmod(0o600)
    earlier = model.read_bytes()
    with model.open("rb") as reader:
        classify(k=4, out="latest")
        assert reader.read() == earlier
    assert (ctc.load(model).summary.k, model.stat().st_mode & 0o777) == (4, 0o600)


@pytest.mark.parametrize("damage", [None, b'{"sha256": {"mod', b"\xff", b"[]", b'{"sha256": 1}'])
def test_results_without_a_sound_manifest_count_as_the_users(damage):
    classify()
    MANIFEST.write_bytes(damage) if damage else MANIFEST.unlink(missing_ok=True)
    refused(classify, "catalogue.csv, composites.nc, model.nc")


def test_a_manifest_reaches_nothing_outside_the_folder():
    classify()
    (OUT / "up").symlink_to("..")
    listed, data = json.loads(MANIFEST.read_text()), Path("msl.nc").read_bytes()
    (other := Path("other.nc").absolute()).write_bytes(data)
    names = "../other.nc", str(other), "up/other.nc"
    listed["sha256"] |= dict.fromkeys(names, hashlib.sha256(data).hexdigest())
    MANIFEST.write_text(json.dumps(listed))
    classify()
    assert other.read_bytes() == data


@pytest.mark.parametrize("out", ["msl.nc", "msl.nc/out"])
def test_a_file_is_no_folder(out):
    refused(classify, "Not a directory", out=out)


def test_a_first_run_that_fails_leaves_nothing():
    with pytest.raises(ctc.InputError):
        classify(k=61, out="deep/out")
    assert visible(Path()) == {"msl.nc"}


def meanwhile(monkeypatch, action):
    """Do this once, while the next run is at work."""
    read = ctc.read

    def reading(*given):
        monkeypatch.setattr(ctc, "read", read)
        action()
        return read(*given)

    monkeypatch.setattr(ctc, "read", reading)


def test_a_second_run_at_once_is_refused(monkeypatch):
    meanwhile(monkeypatch, lambda: refused(classify, "Another run", k=4))
    classify()
    assert ctc.load(OUT / "model.nc").summary.k == 3


def test_a_file_saved_during_the_run_stays(monkeypatch):
    meanwhile(monkeypatch, lambda: (OUT / "model.nc").write_text("Mine"))
    with pytest.raises(ctc.InputError, match=r"model\.nc"):
        classify()
    assert contents(OUT) == {OUT / "model.nc": b"Mine"}


def test_ctrl_c_while_drawing_leaves_the_earlier_results(monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    classify(report=True)
    before = contents()
    monkeypatch.setattr("ctc_engine.report._picture", interrupt)
    with pytest.raises(KeyboardInterrupt):
        classify(k=4, report=True)
    assert contents() == before


def before_each_move(monkeypatch, action):
    """Of a file into or out of the visible results."""
    replace = os.replace

    def replacing(source, target):
        if Path(source).parent != Path(target).parent:
            action()
        replace(source, target)

    monkeypatch.setattr(os, "replace", replacing)


@pytest.mark.parametrize("failing", [{2}, {6}, {6, 8}], ids=["taking out", "putting in", "rolling back"])
def test_a_rename_that_fails_loses_nothing(monkeypatch, failing):
    moves = itertools.count(1)

    def fail():
        if next(moves) in failing:
            raise OSError(16, "Device or resource busy")

    classify()
    before = contents()
    before_each_move(monkeypatch, fail)
    with pytest.raises(ctc.InputError, match="busy"):
        classify(k=4)
    if len(failing) > 1:
        with pytest.raises(ctc.InputError, match="61"):
            classify(k=61)
    assert contents() == before


def test_the_next_run_recovers_from_a_kill_between_any_two_renames(monkeypatch):
    """A kill leaves the folder just as it is at that moment, so a copy stands for it."""
    copies = []

    def keep_a_copy():
        copies.append(shutil.copytree(OUT, f"killed-{len(copies)}"))

    def recover():
        with pytest.raises(ctc.InputError, match="no maps"):
            classify()

    def stop(*_):
        raise ctc.InputError("stop", "There are no maps.")

    def restore(copy):
        shutil.rmtree(OUT)
        shutil.copytree(copy, OUT)

    classify()
    before = contents(OUT)
    with monkeypatch.context() as patch:
        before_each_move(patch, keep_a_copy)
        study(k=[2])
        patch.setattr(ctc, "read", stop)
        restore(copies[-1])
        recover()  # This can be killed too.
    assert len(copies) > 20
    monkeypatch.setattr(ctc, "read", stop)
    for copy in copies:
        restore(copy)
        recover()
        assert contents(OUT) == before

    restore(copies[-1])
    (OUT / "catalogue.csv").write_text("Saved since the kill")
    with pytest.raises(ctc.InputError, match=r"catalogue.csv \(changed"):
        classify()
    assert contents(OUT) == before | {OUT / "catalogue.csv": b"Saved since the kill"}


ON_A_SMALL_DISK = """
mkdir disk && mount -t tmpfs -o size=1m none disk && cp -a out disk && cd disk || exit
head -c $(($(df --output=avail -B1 . | tail -1) - 16384)) /dev/zero > ballast
ctc classify ../msl.nc --method ward -k 4 --no-report --out out; echo $?
mount -o remount,bind,ro .
ctc classify ../unreadable.nc -k 4 --out out; echo $?
diff -r out ../out
"""


def test_a_full_disk_and_a_read_only_one_are_one_line_each_and_lose_nothing(tmp_path):
    classify()
    Path("unreadable.nc").write_text("No maps")
    result = Service(tmp_path).run(["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK])
    assert (result.stdout, result.returncode) == ("1\n1\n", 0), result.stderr
    full, read_only = result.stderr.splitlines()
    assert "Cannot write to out: No space left" in full
    assert "Cannot write to out: Read-only" in read_only
