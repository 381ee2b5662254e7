"""How often a study's choice of k is right, silent or wrong: `python -m benchmarks.true_k design|fresh`.

The rule's thresholds were set on the `design` cases alone. `fresh` has other seeds, and further kinds.
After a change to the rule, give `fresh` a `--seed` that has not been looked at.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

import ctc_engine as ctc
from benchmarks.measure import table
from benchmarks.planted import as_pressure, red, smooth, spells
from ctc_engine.specs.evaluation import ChoiceOfK

Case = tuple[str, int | None, np.ndarray]
"""Its kind, the true k, and the maps."""

_SIZES = list(range(2, 11))
_STRENGTHS = {"weak": 0.6, "moderate": 1.0, "strong": 1.6}
"""The root mean square of the regimes' maps, over that of the noise."""


def _weather(random: np.random.Generator, days: int) -> np.ndarray:
    return red(random, days, random.uniform(0.5, 0.85), random.uniform(1, 2))


def _skewed(random: np.random.Generator, days: int) -> np.ndarray:
    maps = -np.exp(random.uniform(0.2, 0.7) * _weather(random, days))
    return (maps - maps.mean()) / maps.std()


def _skewed_modes(random: np.random.Generator, days: int) -> np.ndarray:
    amplitudes = np.square(red(random, days)[:, ::6, ::7].reshape(days, 4) + 1.5) / 3
    return np.tensordot(amplitudes, smooth(random, 4), 1) + 0.5 * _weather(random, days)


def _heavy_tailed(random: np.random.Generator, days: int) -> np.ndarray:
    return _weather(random, days) * np.exp(0.4 * red(random, days)[:, :1, :1])


def _short_and_rough(random: np.random.Generator, days: int) -> np.ndarray:
    return -np.exp(0.6 * red(random, days // 5, scale=0.6))


def _regimes(random: np.random.Generator, noise: np.ndarray, shares: np.ndarray, size: float) -> np.ndarray:
    return size * smooth(random, len(shares))[spells(random, len(noise), shares)] + noise


def cases(fresh: bool, seed: int) -> Iterator[Case]:
    random = np.random.default_rng([fresh, seed])

    def days() -> int:
        return int(random.choice([730, 1100, 1800]))

    noises: dict[str, Callable[[np.random.Generator, int], np.ndarray]]
    noises = {"red noise": _weather, "skewed noise": _skewed}
    if fresh:
        noises |= {"noise with skewed modes": _skewed_modes, "heavy-tailed noise": _heavy_tailed}
        noises["short, rough and skewed noise"] = _short_and_rough
    for (kind, noise), _ in product(noises.items(), range(10)):
        yield kind, None, noise(random, days())
    for (kind, size), k, _ in product(_STRENGTHS.items(), range(2, 10), range(2)):
        yield f"{kind} regimes", k, _regimes(random, _weather(random, days()), np.ones(k), size)
    if fresh:
        for k, size in product(range(2, 10), [1.0, 1.6]):
            shares = np.geomspace(1, 4, k)
            yield "regimes of unequal frequency", k, _regimes(random, _weather(random, days()), shares, size)
            yield "regimes in skewed noise", k, _regimes(random, _skewed(random, days()), np.ones(k), size)
        for k in range(11, 15):
            yield (
                "more regimes than were tried",
                k,
                _regimes(random, _weather(random, days()), np.ones(k), 1.6),
            )


def choice(maps: np.ndarray) -> ChoiceOfK:
    """The evidence is the days' own, so the cheapest method serves."""
    methods = [{"name": "kmeans", "k": _SIZES, "restarts": 1}]
    return ctc.run_study(as_pressure(maps), methods=methods).evaluation.choice_of_k[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", choices=["design", "fresh"])
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, k, maps in cases(given.cases == "fresh", given.seed):
        said = choice(maps).recommended
        counts[kind]["Silent" if said is None else "Right" if said == k else "Wrong"] += 1
        if said not in (None, k):
            print(f"{kind}: {said} for {k}", flush=True)
    counts["all"] = sum(counts.values(), Counter())
    verdicts = "Right", "Silent", "Wrong"
    rows = ([kind, found.total(), *(found[name] for name in verdicts)] for kind, found in counts.items())
    table(f"Synthetic records, k from {_SIZES[0]} to {_SIZES[-1]}.", ["Kind", "Cases", *verdicts], rows)


if __name__ == "__main__":
    main()
