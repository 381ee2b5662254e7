"""A Gaussian mixture on the leading EOFs. scikit-learn fits it, and the rule is its plain arrays.

References
----------
Pedregosa, F. et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine Learning Research
    12, 2825-2830.
"""

import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule
from ctc_engine.numerics import eofs
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Gmm
from ctc_engine.text.display import counted

_EOFS = 10
"""Where `pca` does not say. A covariance matrix of every grid point could never be estimated."""
_MOST_STEPS = 1000


def fit(spec: Gmm, prepared: Prepared, seed: int) -> Fit:
    from sklearn.exceptions import ConvergenceWarning  # Slow to import, and no other method needs it.
    from sklearn.mixture import GaussianMixture

    rule, maps = {}, prepared.maps
    if prepared.axes is None:
        rule["axes"] = eofs.leading(maps, min(_EOFS, len(maps), maps.points)).axes
    scores = _scores(rule, prepared)
    days, width = scores.shape
    if days < (least := spec.k * (width + 1 if spec.covariance == "full" else 2) + width):
        raise InputError(
            "too_many_types",
            f"{spec.k} Gaussians on {counted(width, 'EOF')} need at least {least} days, and the selection "
            f"holds {days}. Lower k or `preprocessing.pca`, or select more days.",
        )
    mixture = GaussianMixture(
        spec.k,
        covariance_type=spec.covariance,
        # The default is absolute, and would swamp a quantity whose values are small.
        reg_covar=1e-6 * min(1, scores.var(axis=0).sum()),
        max_iter=_MOST_STEPS,
        n_init=spec.restarts,
        random_state=seed,
    )
    # Its k-means start sums in an order that depends on the number of threads.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(scores)
    roots = mixture.precisions_cholesky_
    if spec.covariance in ("diag", "spherical"):
        roots = roots.reshape(spec.k, -1, 1) * np.eye(width)
    roots = np.broadcast_to(roots, (spec.k, width, width)).copy()
    diagnostics = {"components": width, "bic": mixture.bic(scores), "log_likelihood": mixture.score(scores)}
    return Fit(
        rule | {"weights": mixture.weights_, "means": mixture.means_, "precision_roots": roots},
        diagnostics=diagnostics | {"converged": float(mixture.converged_)},
    )


def misfit(spec: Gmm, rule: Rule, prepared: Prepared) -> np.ndarray:
    """Minus the log of each Gaussian's weighted density, but for a constant."""
    scores, roots = _scores(rule, prepared), rule["precision_roots"]
    pairs = zip(rule["means"], roots, strict=True)
    squares = np.column_stack([np.square((scores - mean) @ root).sum(axis=1) for mean, root in pairs])
    return squares / 2 - np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1) - np.log(rule["weights"])


def memberships(misfit: np.ndarray) -> dict[str, np.ndarray]:
    """The chance that each day came from each type's Gaussian. A type such as "No regime" has none."""
    densities = np.exp(misfit.min(axis=1, keepdims=True) - misfit)
    chances = densities / densities.sum(axis=1, keepdims=True)
    return {f"membership_{n + 1}": chances[:, n] for n in np.flatnonzero(np.isfinite(misfit).all(axis=0))}


def _scores(rule: Rule, prepared: Prepared) -> np.ndarray:
    return prepared.maps.products(rule["axes"] if prepared.axes is None else prepared.axes)
