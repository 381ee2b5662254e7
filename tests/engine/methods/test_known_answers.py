"""Every method is held to an answer that is not ours, even where the real files are absent."""

import ast
from pathlib import Path

from ctc_engine.specs.methods import METHODS

REAL_FILES = {"shared", "record", "era", "cost733"}


def test_every_method_has_a_test_marked_as_its_known_answer():
    sources = (path.read_text() for path in Path(__file__).parents[1].rglob("test_*.py"))
    answered = {
        name.value
        for source in sources
        if "mark.known_answer(" in source
        for test in ast.parse(source).body
        if isinstance(test, ast.FunctionDef) and not REAL_FILES & {one.arg for one in test.args.args}
        for mark in test.decorator_list
        if ast.unparse(mark).startswith("pytest.mark.known_answer(")
        for name in mark.args
    }
    assert answered == set(METHODS)
