"""The docstrings are whole and true, and the reference page is made of them."""

import doctest
import subprocess
import sys

import pytest

import ctc_engine as ctc
from ctc_engine.specs.methods import METHODS
from tests.engine.interface import reference

DOCUMENTED = reference.documented()


def run_example(thing, names):
    example = doctest.DocTestParser().get_doctest(reference.sections(thing)["Examples"], names, "", None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example, clear_globs=False)
    assert attempted and not failed
    return example.globs


@pytest.fixture(scope="module")
def opening():
    return run_example(ctc, {})


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_call_explains_every_parameter_and_its_example_runs(name, opening, tmp_path, monkeypatch):
    thing = DOCUMENTED[name]
    terms = reference.entries(reference.sections(thing).get("Parameters", ""))
    explained = [one.strip("*") for term, _ in terms for one in term.split(" : ")[0].split(", ")]
    assert explained == [one.name for one in reference.parameters(thing)]
    monkeypatch.chdir(tmp_path)
    run_example(thing, opening)


def test_the_page_is_current():
    assert reference.PAGE.read_text() == reference.page(), f"Run python -m {reference.__name__}"


def test_dir_shows_the_interface_with_every_method():
    assert set(dir(ctc)) == {*reference.CALLS, *reference.CLASSES, *reference.specs(), "InputError"}
    assert set(METHODS.values()) <= set(reference.specs().values())


def test_libraries_load_only_when_they_are_needed():
    program = """
import sys, ctc_engine as ctc
dir(ctc); assert "pydantic" not in sys.modules
ctc.Kmeans, ctc.StudySpec; assert "numpy" not in sys.modules
ctc.read, ctc.Field; assert not {"xarray", "pandas", "numba"} & set(sys.modules)
ctc.fit, ctc.evaluate; assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
