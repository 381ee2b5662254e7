"""One module for each method, named as in `ctc_engine.specs.methods`. Each has two functions:

`fit(spec, prepared, seed) -> Fit` learns a rule from the training days.
`misfit(spec, rule, prepared)` gives days by types: a day's type is its least, the runner-up its next.

A module may also have `indices(spec, prepared)`, which gives named daily figures for the catalogue, and
`untypable(spec, prepared)`, which gives a reason and the days that it leaves without a type.
"""

from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType

import numpy as np

from ctc_engine import dates
from ctc_engine.errors import InputError
from ctc_engine.preparation import Prepared
from ctc_engine.specs.methods import Method

Rule = dict[str, np.ndarray]
Untypable = tuple[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Fit:
    rule: Rule
    labels: np.ndarray | None = None
    """The training days' types, from 0, where they are not simply the rule's."""
    names: list[str] | None = None
    numbered: bool = False
    """Whether the labels are the types' fixed numbers. Otherwise types are numbered by frequency."""
    diagnostics: dict[str, float] = field(default_factory=dict)
    runs: np.ndarray | None = None
    """The labels from each restart."""


def module_of(spec: Method) -> ModuleType:
    return import_module(f"{__name__}.{spec.name}")


def untypable_days(spec: Method, prepared: Prepared) -> Untypable:
    method = module_of(spec)
    if hasattr(method, "untypable"):
        return method.untypable(spec, prepared)
    return "", np.zeros(len(prepared.dates), bool)


def flat_maps(spec: Method, prepared: Prepared) -> Untypable:
    """For every method that correlates maps: one with the same value everywhere resembles none."""
    return "flat_map", prepared.maps.patterns.gain == 0


def to_centres(spec: Method, rule: Rule, prepared: Prepared) -> np.ndarray:
    """The misfit of every method that sends a day to its nearest centre."""
    return prepared.samples.squared_distances(rule["centres"])


def certain(labels: np.ndarray, k: int) -> np.ndarray:
    """The misfit of a rule that has no second choice."""
    return np.where(labels[:, None] == np.arange(k), 0, np.inf)


def key_days(keys: list[int], threshold: float) -> np.ndarray:
    """A day that no other resembles is no key, so there may be too few."""
    if len(keys) < 2:
        raise InputError(
            "too_few_keys",
            f"At a correlation of {threshold:g}, the days form {len(keys)} groups. Change `threshold`.",
        )
    return np.array(keys)


def named_after(prepared: Prepared, days: np.ndarray) -> list[str]:
    return [f"Like {dates.iso(date)}" for date in prepared.dates[days]]
