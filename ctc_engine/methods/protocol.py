"""What a method is, and the parts that several share."""

from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.day import Reason
from ctc_engine.specs.methods import Method

Rule = dict[str, np.ndarray]
Untypable = tuple[Reason | Literal[""], np.ndarray]
"""A reason, and the days that it leaves without a type."""
Own = TypeVar("Own", bound=Method, contravariant=True)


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
    notes: tuple[str, ...] = ()


class Algorithm(Protocol[Own]):
    """What a method's module holds, for its own kind of spec."""

    def fit(self, spec: Own, prepared: Prepared, seed: int) -> Fit:
        """Learn a rule from the training days."""

    def misfit(self, spec: Own, rule: Rule, prepared: Prepared) -> np.ndarray:
        """How badly each day fits each type. The least is its type, and the next its runner-up."""


def flat_maps(spec: Method, prepared: Prepared) -> Untypable:
    """For every method that correlates maps: one with the same value everywhere resembles none."""
    # `gain` is the factor that standardises a map, and is zero for one with no spatial variance.
    return "flat_map", prepared.maps.patterns.gain == 0


def to_centres(spec: Method, rule: Rule, prepared: Prepared) -> np.ndarray:
    """The misfit of every method that sends a day to its nearest centre."""
    return prepared.samples.squared_distances(rule["centres"])


def certain(labels: np.ndarray, k: int) -> np.ndarray:
    """The misfit of a rule that has no second choice."""
    return np.where(labels[:, None] == np.arange(k), 0, np.inf)


def require_box(name: str, grid: Grid) -> None:
    """For every method that reads the wind's direction from a map as a whole."""
    faults = {
        "is too small": min(grid.shape) < 3,
        "goes round the globe": grid.is_cyclic,
        "crosses the equator": grid.lat[0] * grid.lat[-1] < 0,
    }
    if found := [fault for fault, holds in faults.items() if holds]:
        raise InputError(
            "unsuitable_region",
            f"{name} needs a box of 3 x 3 points or more in one hemisphere, and {grid.extent} "
            f"{' and '.join(found)}. Set a `region` that is such a box.",
        )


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
