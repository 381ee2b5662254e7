"""The model of a merge. A day's group is that of its type, and never simply the nearest group."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ctc_engine.classification.catalogue import OF_A_TYPE, Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model
from ctc_engine.preprocessing.preparation import Prepared


@dataclass(frozen=True, eq=False, kw_only=True)
class MergedModel(Model):
    """Its labels are the groups. Its spec and its rule are those of the fit."""

    fit: Classification
    """What the method found, before any merge."""
    groups: np.ndarray
    """The group of each of the fit's types, from 0."""

    @classmethod
    def of(cls, fit: Classification, groups: np.ndarray) -> Self:
        model, order = fit.model, np.arange(groups.max() + 1)
        days = (groups == order[:, None]) * [info.days for info in fit.types]
        shares = days / days.sum(axis=1, keepdims=True).clip(1)
        own = {
            "order": order,
            "centroids": shares @ model.centroids[model.order],
            "trained": days.any(axis=1),
            "means": None if model.means is None else shares @ model.means[model.order],
        }
        return cls(**vars(model) | own, fit=fit, groups=groups)

    @property
    def regimes(self) -> None:
        """An index and its life cycles belong to one pattern."""

    @property
    def no_regime(self) -> int | None:
        if not (number := self.fit.model.no_regime):
            return None
        group = self.groups[number - 1]
        return int(group) + 1 if np.count_nonzero(self.groups == group) == 1 else None

    def assign(self, prepared: Prepared) -> Catalogue:
        misfit, deciding = self.fit.model.misfits(prepared)
        found = regrouped(self.fit.model.typed(prepared, misfit, deciding), self.groups)
        return self.measured(found, prepared, deciding)

    def measured(self, catalogue: Catalogue, prepared: Prepared, deciding: np.ndarray) -> Catalogue:
        """With each day's distance from its group's composite, and the group of the best type outside it."""
        labels, others = catalogue.types - 1, self.fit.model.by_type(deciding)
        others[labels[:, None] == self.groups] = np.inf
        within = prepared.maps.squares_within(self.centroids, labels)
        return replace(
            catalogue,
            distance=np.where(self.trained[labels], np.sqrt(within), np.nan),
            runner_up=np.where(np.isfinite(others.min(axis=1)), self.groups[others.argmin(axis=1)] + 1, 0),
        )


def regrouped(catalogue: Catalogue, groups: np.ndarray) -> Catalogue:
    """As far as the catalogue alone tells. Outliers stay, as a wide group would hide them.

    Memberships add up, and regime indices go.
    """
    numbers, indices = np.r_[0, groups + 1], {}
    sums: dict[tuple[str, int], np.ndarray] = {}
    for name, values in catalogue.indices.items():
        if not (found := OF_A_TYPE.fullmatch(name)):
            indices[name] = values
        elif found[1]:
            key = found[1], numbers[int(found[2])]
            sums[key] = sums.get(key, 0) + values
    types, runner_up = numbers[catalogue.types], numbers[catalogue.runner_up]
    alone = np.bincount(numbers[np.unique(catalogue.types)], minlength=numbers.max() + 1) == 1
    return replace(
        catalogue,
        types=types,
        distance=np.where(alone[types], catalogue.distance, np.nan),
        runner_up=np.where(runner_up == types, 0, runner_up),
        indices=indices | {f"{kind}{number}": sums[kind, number] for kind, number in sorted(sums)},
    )


def unmerged(classification: Classification) -> Classification:
    """What its method found."""
    model = classification.model
    return model.fit if isinstance(model, MergedModel) else classification


def recipe(classification: Classification) -> dict[str, Any]:
    """Its spec as JSON. A merge adds its groups, by the numbers of the types that the method found."""
    model = classification.model
    spec = model.spec.model_dump(mode="json")
    if isinstance(model, MergedModel):
        spec["merge"] = {
            info.name: (np.flatnonzero(model.groups == info.type - 1) + 1).tolist()
            for info in classification.types
        }
    return spec
