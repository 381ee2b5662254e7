"""Writes docs/python.md from the docstrings: `python -m tests.engine.interface.reference`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from pydantic import BaseModel

import ctc_engine as ctc

PAGE = Path(__file__).parents[3] / "docs/python.md"
CALLS = "read", "fit", "load", "evaluate", "run_study", "lamb_grid", "plot_lamb_grid"
CLASSES = {
    "Field": "report to_xarray",
    "Stations": "to_xarray",
    "Fitted": "summary catalogue types composites renamed merge assign forecast impact "
    "outlook expected_impact calibrate verify life_cycles trends trend_study project plot report save",
    "Verified": "plot",
    "Impact": "summary findings table tests change to_xarray distributions plot report",
    "Findings": "metrics table plot report",
    "TrendStudy": "table plot report",
    "ModelStudy": "plot report",
    "CirculationTypes": "fit predict transform score",
}
_HEAD = """# Python reference

<!-- Written from the docstrings by `python -m tests.engine.interface.reference`. Edit those. -->

[A first study](first-study.md#in-python) is the short way in.
Here, "data" is whatever [`read`](#read) takes or gives."""
_SPECS = """## Specs

Each may stand wherever a dict of its fields does. They are frozen, and checked when they are made.
[Methods](methods.md), [inputs](inputs.md) and [tables](tables.md) explain the fields.

| Spec | Fields, with their defaults |
|---|---|"""


def documented() -> dict[str, object]:
    found = {name: getattr(ctc, name) for name in CALLS}
    for name, members in CLASSES.items():
        found[name] = owner = getattr(ctc, name)
        found |= {f"{name}.{member}": getattr(owner, member) for member in members.split()}
    return found


def specs() -> dict[str, type[BaseModel]]:
    public = {name: getattr(ctc, name) for name in dir(ctc)}
    return {name: one for name, one in public.items() if inspect.isclass(one) and issubclass(one, BaseModel)}


def sections(thing: object) -> dict[str, str]:
    """A docstring in NumPy's style, by heading. The text before the first is under ""."""
    opening, *rest = re.split(r"^(\w+)\n-{3,}\n", inspect.getdoc(thing), flags=re.M)
    return {"": opening.strip()} | {
        head: text.strip() for head, text in zip(rest[::2], rest[1::2], strict=True)
    }


def entries(section: str) -> list[tuple[str, str]]:
    """Each unindented line, and the text under it."""
    return [
        (term, " ".join(text.split())) for term, text in re.findall(r"^(\S.*)((?:\n +.*)*)", section, re.M)
    ]


def parameters(thing: object) -> list[inspect.Parameter]:
    """Those that a user gives: none to a property, or to a class that only our calls make."""
    if not (inspect.isfunction(thing) or thing is ctc.CirculationTypes):
        return []
    given = inspect.signature(thing).parameters.values()
    return [one.replace(annotation=one.empty) for one in given if one.name != "self"]


def _blocks(thing: object) -> Iterator[str]:
    for heading, text in sections(thing).items():
        if heading in ("Parameters", "Attributes"):
            rows = ((term.partition(" : "), meaning) for term, meaning in entries(text))
            lines = (f"| `{name}` | {kind} | {meaning} |" for (name, _, kind), meaning in rows)
            yield "\n".join([f"| {heading[:-1]} | Type | Meaning |", "|---|---|---|", *lines])
        elif heading == "Returns":
            kind, meaning = text.split("\n", 1)
            yield f"**Returns** {kind}. {dedent(meaning)}"
        elif heading == "Examples":
            words, prompt, code = re.sub(r" +# doctest:.*", "", text).partition(">>>")
            yield f"{words}```pycon\n{prompt}{code}\n```"
        else:
            yield text


def _fields(spec: type[BaseModel]) -> Iterator[str]:
    for name, field in spec.model_fields.items():
        default = (
            f"{type(field.default).__name__}()"
            if isinstance(field.default, BaseModel)
            else repr(field.default)
        )
        yield f"`{name}`" if field.is_required() else f"`{name}={default}`"


def page() -> str:
    blocks = [_HEAD, *_blocks(ctc)]
    for name, thing in documented().items():
        blocks.append(f"{'###' if '.' in name else '##'} {name}")
        if inspect.isfunction(thing) or parameters(thing):
            signature = str(inspect.Signature(parameters(thing))).replace("'", '"')  # As ruff has it.
            blocks.append(f"```python\n{name.split('.')[-1]}{signature}\n```")
        blocks += _blocks(thing)
    rows = (f"| `{name}` | {', '.join(_fields(spec))} |" for name, spec in specs().items())
    return "\n\n".join([*blocks, "\n".join([_SPECS, *rows])]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
