"""The online self-organising map (SOM).

Runs find each step's best-matching unit on search scores. A node is a weighted sum of its start and the
days shown to it, so the winning run's weights are then built from the full field.

References
----------
Kohonen, T. (1982). Self-organized formation of topologically correct feature maps. Biological Cybernetics
    43(1), 59-69. doi:10.1007/BF00337288.
Comparison of the Applicability of Mainstream Objective Circulation Type Classification Methods in China
    (2025). Atmosphere 16(11), 1231. doi:10.3390/atmos16111231. Steps and equations are numbered as in its
    section 2.2.4.
"""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.methods.rotated import pct
from ctc_engine.numerics import low_rank, parallel
from ctc_engine.numerics.parallel import kernel
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Lattice, Som

misfit = to_centres


class Schedule(NamedTuple):
    """All that is random in one run."""

    first_days: np.ndarray
    order: np.ndarray
    """Epochs by days: a fresh shuffle in each."""
    rates: np.ndarray
    """Epochs by best-matching units by nodes: the learning rate times the neighbourhood function."""


def fit(spec: Som, prepared: Prepared, seed: int) -> Fit:
    nodes, runs = trained(spec, prepared, seed)
    distances = prepared.samples.squared_distances(nodes)
    first, second = np.argsort(distances, axis=1, kind="stable")[:, :2].T
    # Neighbours share an edge or, on the rectangular lattice, a corner.
    apart = _lattice_distances(spec)[first, second] > 2.01
    return Fit(
        {"centres": nodes},
        names=[f"SOM{row + 1}.{col + 1}" for row, col in np.ndindex(spec.rows, spec.cols)],
        numbered=True,
        diagnostics={
            "quantisation_error": float(np.sqrt(distances.min(axis=1)).mean()),
            "topographic_error": float(apart.mean()),
        },
        runs=runs,
    )


def positions(spec: Lattice) -> np.ndarray:
    """Each node's (x, y), row by row."""
    row, col = np.divmod(np.arange(spec.nodes), spec.cols)
    if spec.topology == "hexagonal":
        return np.column_stack([col + row % 2 / 2, row * np.sqrt(3) / 2])
    return np.column_stack([col, row]).astype(float)


def schedule(spec: Lattice, days: int, seed: int, run: int) -> Schedule:
    random = np.random.default_rng([seed, run])
    rate, radius = (random.uniform(*np.broadcast_to(given, 2)) for given in (spec.learning_rate, spec.radius))
    decay = 1 / (1 + 2 * np.arange(spec.epochs)[:, None, None] / spec.epochs)  # Eq. 11 and 12.
    neighbourhood = np.exp(-_lattice_distances(spec) / (2 * (radius * decay) ** 2))  # Eq. 10.
    first_days = random.choice(days, spec.nodes, replace=False)
    order = np.array([random.permutation(days) for _ in range(spec.epochs)])
    return Schedule(first_days, order, rate * decay * neighbourhood)


def trained(spec: Lattice, prepared: Prepared, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The nodes of the run with the least quantisation error, and every run's labels, the best first."""
    samples = prepared.samples
    with progress.stage("", 0, 0.3):
        search = low_rank.search(samples)
        residuals, precise = search.residuals, low_rank.holding(samples, low_rank.NEARLY_ALL).scores
    start = None if spec.init == "random" else pct.starts(prepared, spec.nodes, spec.init)
    # The starting maps as scores: by least squares, those with the same dot products with the days.
    start_scores = None if start is None else _as_scores(samples.project(start, np.float32)[0], precise)

    def train(scores: np.ndarray, plan: Schedule) -> tuple[np.ndarray, np.ndarray]:
        nodes = (
            scores[plan.first_days] if start_scores is None else start_scores[:, : scores.shape[1]].copy()
        )  # Step 2.
        return nodes, learn(scores, nodes, plan.order, plan.rates.astype(np.float32))

    def trial(run: int) -> tuple[np.ndarray, float]:
        nodes, _ = train(search.scores, schedule(spec, len(samples), seed, run))
        labels, squared = _activate(search.scores, nodes)
        return labels, np.sqrt(squared + residuals).mean()

    with progress.stage("", 0.3, 0.85):
        runs = parallel.each(trial, range(spec.restarts))
    best_first = np.argsort([error for _, error in runs], kind="stable").tolist()
    plan = schedule(spec, len(samples), seed, best_first[0])
    shares, start_share = _shares(plan.order, plan.rates, train(precise, plan)[1])
    with progress.stage("", 0.85, 1):
        start = samples.dense(plan.first_days) if start is None else start
        return samples.sparse_combine(shares) + start_share[:, None] * start, np.array(
            [runs[run][0] for run in best_first]
        )


def _as_scores(products: np.ndarray, scores: np.ndarray) -> np.ndarray:
    wide = scores.astype(np.float64)
    return np.ascontiguousarray(np.linalg.lstsq(wide.T @ wide, wide.T @ products)[0].T, np.float32)


def _lattice_distances(spec: Lattice) -> np.ndarray:
    """Squared, between each pair of nodes."""
    at = positions(spec)
    return np.square(at[:, None] - at).sum(axis=2)


def learn(days: np.ndarray, nodes: np.ndarray, order: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Step 3: train the nodes in place, and give each step's best-matching unit."""
    epochs = parallel.stints(len(order), 4 * len(days) * nodes.size)
    return np.vstack([_learn(days, nodes, order[some], rates[some]) for some in epochs])


@kernel
def _learn(days: np.ndarray, nodes: np.ndarray, order: np.ndarray, rates: np.ndarray) -> np.ndarray:
    units = np.empty(order.shape, np.int16)
    for epoch in range(len(order)):
        for step, day in enumerate(order[epoch]):
            unit, _ = _best_match(days, day, nodes)
            units[epoch, step] = unit
            for node in range(len(nodes)):
                rate = rates[epoch, unit, node]
                for dimension in range(nodes.shape[1]):  # Eq. 9.
                    nodes[node, dimension] += rate * (days[day, dimension] - nodes[node, dimension])
    return units


@kernel
def _best_match(days: np.ndarray, day: int, nodes: np.ndarray) -> tuple[int, np.float32]:
    unit, least = 0, np.float32(np.inf)
    for node in range(len(nodes)):
        squared = np.float32(0)
        for dimension in range(nodes.shape[1]):
            gap = days[day, dimension] - nodes[node, dimension]
            squared += gap * gap
        if squared < least:
            unit, least = node, squared
    return unit, least


@kernel
def _activate(days: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Step 4: each day's node, and its squared distance."""
    labels, squared = np.empty(len(days), np.int16), np.empty(len(days))
    for day in range(len(days)):
        labels[day], squared[day] = _best_match(days, day, nodes)
    return labels, squared


@kernel
def _shares(order: np.ndarray, rates: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 9 unrolled from the last step: each day's share in each node, and the share left to its start."""
    shares, start_share = np.zeros((order.shape[1], rates.shape[1])), np.ones(rates.shape[1])
    for epoch in range(len(order) - 1, -1, -1):
        for step in range(order.shape[1] - 1, -1, -1):
            for node in range(len(start_share)):
                share = start_share[node] * rates[epoch, units[epoch, step], node]
                if share > 1e-13:
                    shares[order[epoch, step], node] += share
                    start_share[node] -= share
    return shares, start_share
