"""T-mode principal component analysis with rotation (PCT): the days are the variables.

References
----------
Comparison of the Applicability of Mainstream Objective Circulation Type Classification Methods in China
    (2025). Atmosphere 16(11), 1231. doi:10.3390/atmos16111231. Steps are numbered as in its section 2.2.1;
    `starts` follows 3.7.
"""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule
from ctc_engine.methods.rotated import _rotation
from ctc_engine.numerics import eofs
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.numerics.eofs import Components
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Pct, Rotated

_OPPOSED = (
    "With `signs: false`, a day that is the opposite of a component has no type like it, and among anomalies "
    "about half are. Set `preprocessing.anomaly` to `none`, or leave out `signs`."
)


class Rotation(NamedTuple):
    scores: np.ndarray
    """Each rotated component's map, of unit length."""
    axes: np.ndarray
    transform: np.ndarray
    """It turns a standardised day's products with `axes` into its rotated loadings."""
    loadings: np.ndarray
    share: float
    """Of the standardised days' variance."""

    @property
    def rule(self) -> Rule:
        variance = np.mean(self.loadings**2, axis=0)
        return {"axes": self.axes, "transform": self.transform, "scores": self.scores, "variance": variance}


def fit(spec: Pct, prepared: Prepared, seed: int) -> Fit:
    found = rotated(prepared.maps, spec)
    signs = ("+", "-") if spec.signs else ("",)
    opposed = not spec.signs and prepared.preparation.main.anomaly != "none"
    return Fit(
        found.rule,
        names=[f"PC{component}{sign}" for component in range(1, spec.components + 1) for sign in signs],
        numbered=True,
        diagnostics={"component_variance": found.share},
        notes=(_OPPOSED,) * opposed,
    )


def misfit(spec: Pct, rule: Rule, prepared: Prepared) -> np.ndarray:
    """Step 6: the largest absolute loading wins, split by its sign. Without signs, the most positive."""
    found = loadings(rule, prepared)
    return -(_both_signs(found.T).T if spec.signs else found)


def loadings(rule: Rule, prepared: Prepared) -> np.ndarray:
    return prepared.maps.patterns.products(rule["axes"]) @ rule["transform"].T


def rotated(maps: Samples, spec: Rotated) -> Rotation:
    return _rotated(maps, spec.components, spec.rotation, spec.kaiser, spec.matrix, spec.signs)


def starts(prepared: Prepared, k: int, init: str) -> np.ndarray:
    """Starts for k-means or a SOM: plus and minus each score map, scaled to the days' typical anomaly."""
    scores = _rotated(prepared.maps, k // 2, init.removeprefix("pct_"), True, "structure", True).scores
    centres = _both_signs(scores) * np.sqrt(np.mean(prepared.maps.moments[1] ** 2))
    return centres if prepared.axes is None else centres @ prepared.axes.T


def _rotated(maps: Samples, count: int, name: str, kaiser: bool, matrix: str, signs: bool) -> Rotation:
    found, axes = _components(maps, count, name, kaiser)
    transform = axes.T if matrix == "structure" else np.linalg.inv(axes)
    # Components go in order of variance. Each takes the sign that skews its loadings positive; or, where only
    # that sign has a type, the sign of its largest loading.
    rotated_loadings = transform @ found.scores.T
    order = np.argsort(-np.square(rotated_loadings).sum(axis=1), kind="stable")
    extremes = rotated_loadings.max(axis=1) + rotated_loadings.min(axis=1)
    senses = (rotated_loadings**3).sum(axis=1) if signs else extremes
    arrange = np.diag(np.where(senses < 0, -1.0, 1.0))[order]
    scores, share = arrange @ axes.T @ found.axes, float(found.shares.sum())
    return Rotation(scores, found.axes, arrange @ transform, (arrange @ rotated_loadings).T, share)


@remembered
def _components(maps: Samples, count: int, name: str, kaiser: bool) -> tuple[Components, np.ndarray]:
    """The unrotated components, and the rotated axes in their space."""
    # Steps 1 to 4. A standardised day's product with a unit axis is its correlation with it: its loading.
    with progress.stage("", 0, 0.9):
        found = eofs.leading(maps.patterns, count) if maps.patterns.gain.any() else None
    if found is None or len(found.axes) < count:
        raise InputError(
            "too_many_types",
            f"This k of PCT needs {count} independent patterns, but the selection holds "
            f"{len(found.axes) if found else 0}. Lower k, or select more points and days.",
        )
    # Step 5.
    unrotated = np.ascontiguousarray(found.scores.T)
    lengths = np.maximum(np.linalg.norm(unrotated, axis=0), 1e-12) if kaiser else 1
    return found, {"varimax": _rotation.varimax, "oblimin": _rotation.oblimin}[name](unrotated / lengths)


def _both_signs(rows: np.ndarray) -> np.ndarray:
    return np.stack([rows, -rows], axis=1).reshape(2 * len(rows), -1)
