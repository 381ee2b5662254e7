"""The expert's scripts for the classic schemes and the linkages, in NumPy, SciPy and scikit-learn."""

import numpy as np
from factor_analyzer import Rotator
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg.blas import dsyrk
from sklearn.utils.extmath import randomized_svd

from benchmarks import shortcut
from benchmarks.shortcut import K
from ctc_engine.data.field import Field


def litynski(field: Field) -> np.ndarray:
    maps, (rows, columns) = field.values.reshape(-1, *field.grid.shape), field.grid.shape
    differences = maps[:, :, -1] - maps[:, :, 0], maps[:, 0] - maps[:, -1]
    indices = [*(one.mean(axis=1) for one in differences), maps[:, rows // 2 - 1, columns // 2].astype(float)]
    lengths, months = np.array([31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]), field.dates // 100 % 100 - 1
    before, labels = lengths.cumsum() - lengths, np.zeros(len(maps), int)
    days, middles = before[months] + field.dates % 100, before + (lengths + 1) // 2
    for index in indices:
        mean, spread = (
            np.interp(days, middles, [figure(index[months == month]) for month in range(12)], period=366)
            for figure in (np.mean, np.std)
        )
        labels = 3 * labels + np.digitize((index - mean) / spread, [-0.433, 0.433])
    return labels


def kruizinga(field: Field) -> np.ndarray:
    scores = randomized_svd(field.values - field.values.mean(axis=1, keepdims=True), 3, random_state=0)[0]
    return (scores[:, None] > np.quantile(scores, [1 / 3, 2 / 3], axis=0)).sum(axis=1) @ [9, 3, 1]


def ptt(field: Field) -> np.ndarray:
    days = field.values - field.values.mean(axis=1, keepdims=True)
    days /= np.sqrt(np.einsum("ij,ij->i", days, days))[:, None]
    left, singular, _ = randomized_svd(days, K, random_state=0)
    # With its default tolerance, the rotation stops short and gives other types.
    loadings = Rotator(normalize=False, max_iter=5000, tol=1e-10).fit_transform(
        (left * singular).astype(np.float64)
    )
    return (loadings * np.sign(loadings.max(axis=0) + loadings.min(axis=0))).argmax(axis=1)


def exact_tree(criterion: str, field: Field) -> np.ndarray:
    """From half of the float64 Gram matrix."""
    gram = np.zeros((len(field.values),) * 2, order="F")
    for start in range(0, field.grid.size, 4096):
        block = field.values[:, start : start + 4096].astype(np.float64)
        block -= block.mean(axis=0)
        gram = dsyrk(1, block.T, 1, gram, trans=True, lower=True, overwrite_c=True)
    return _cut(gram.T, criterion)


def reduced_tree(criterion: str, field: Field) -> np.ndarray:
    """Far quicker, and another tree."""
    scores, _ = shortcut.reduce(field.values)
    return _cut(scores @ scores.T, criterion)


def described(values: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The composites, and each day's distance from its own."""
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    composites, squares = members.T @ values / members.sum(axis=0).clip(1)[:, None], np.empty(len(values))
    for day, label in enumerate(labels):
        squares[day] = (gap := values[day] - composites[label]) @ gap
    return composites, np.sqrt(squares / values.shape[1])


def _cut(gram: np.ndarray, criterion: str) -> np.ndarray:
    squares, condensed, end = gram.diagonal().copy(), np.empty(len(gram) * (len(gram) - 1) // 2), 0
    for day in range(len(gram) - 1):
        row = squares[day] + squares[day + 1 :] - 2 * gram[day, day + 1 :]
        condensed[end : (end := end + len(row))] = np.sqrt(np.maximum(row, 0))
    return fcluster(linkage(condensed, criterion), K, "maxclust") - 1
