"""Kernels that improve one partition of an array in memory: in whole steps, or one day at a time.

References
----------
Lloyd, S. P. (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory 28(2),
    129-137. doi:10.1109/TIT.1982.1056489.
Hamerly, G. (2010). Making k-means even faster. Proceedings of the 2010 SIAM International Conference on
    Data Mining, 130-140. doi:10.1137/1.9781611972801.12.
Comparison of the Applicability of Mainstream Objective Circulation Type Classification Methods in China
    (2025). Atmosphere 16(11), 1231. doi:10.3390/atmos16111231. Steps and equations are numbered as in its
    section 2.2.3.
"""

import numpy as np

from ctc_engine.numerics.parallel import kernel, stints

_BATCH = 256
MAX_STEPS = 1000


def lloyd(days: np.ndarray, centres: np.ndarray, tolerance: int) -> tuple[np.ndarray, float]:
    """Steps 2 to 4, until at most `tolerance` days move: the labels, and their between-type sum of squares.

    A day is looked at again only when the centres have moved enough to close its margin: how much
    nearer its own centre is than the next (Hamerly 2010). Sums change only by the days that move.
    """
    labels, margins = np.full(len(days), -1, np.int32), np.zeros(len(days), np.float32)
    centres, sums, sizes = centres.copy(), np.zeros(centres.shape), np.zeros(len(centres))
    for steps in stints(MAX_STEPS, days.size * len(centres)):
        if _steps(days, centres, tolerance, steps.stop - steps.start, labels, margins, sums, sizes):
            break
    return labels, _between_sum_of_squares(sums, sizes)


@kernel
def _steps(
    days: np.ndarray,
    centres: np.ndarray,
    tolerance: int,
    steps: int,
    labels: np.ndarray,
    margins: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
) -> bool:
    """Whether it converges within so many."""
    to_recheck, margin_loss = np.empty(len(days), np.int64), np.zeros(len(centres), np.float32)
    for step in range(steps + 1):
        count = 0
        for day in range(len(days)):
            margins[day] -= margin_loss[np.uint32(max(labels[day], 0))]
            to_recheck[np.uint64(count)] = day
            count += margins[day] <= 0
        if step == steps:
            break
        # Step 2, eq. 7.
        moved = 0
        for start in range(0, count, _BATCH):
            batch = to_recheck[start : min(start + _BATCH, count)]
            nearest, first, second = _nearest(days, batch, centres)
            for index, day in enumerate(batch):
                margins[day] = np.sqrt(second[index]) - np.sqrt(first[index])
                if nearest[index] != labels[day]:
                    _move(days, day, nearest[index], labels, sums, sizes)
                    moved += 1
        for empty in range(len(centres)):
            farthest = _farthest(days, labels, centres, sizes) if sizes[empty] == 0 else -1
            if farthest >= 0:
                _move(days, farthest, empty, labels, sums, sizes)
                margins[farthest] = 0
                moved += 1
        if moved <= tolerance:
            return True
        # Step 3, eq. 8.
        margin_loss = _recentre(centres, sums, sizes)
    return False


def transfer(
    days: np.ndarray, labels: np.ndarray, k: int, temperatures: np.ndarray, seed: int
) -> tuple[np.ndarray, float]:
    """Move single days while that lowers the within-type sum of squares, which ends lower than `lloyd`.

    This is Hartigan's method. It begins with simulated annealing: in one sweep for each temperature T,
    a move that raises the sum by D is accepted with probability exp(-D/T).
    """
    schedule = np.append(temperatures, np.zeros(MAX_STEPS))
    for sweeps in stints(len(schedule), 2 * days.size * k):
        labels, between, is_settled = _sweeps(
            days, labels, k, schedule[sweeps], (seed + sweeps.start) % 2**32
        )
        if is_settled:
            break
    return labels, between


@kernel
def _sweeps(
    days: np.ndarray, labels: np.ndarray, k: int, temperatures: np.ndarray, seed: int
) -> tuple[np.ndarray, float, bool]:
    np.random.seed(seed)  # noqa: NPY002  Inside a kernel, this state is the thread's own.
    sums, sizes, centres = np.zeros((k, days.shape[1])), np.zeros(k), np.zeros((k, days.shape[1]), np.float32)
    start, labels, everyone = labels, np.full(len(days), -1, np.int32), np.arange(len(days))
    for day in range(len(days)):
        _move(days, day, start[day], labels, sums, sizes)
    _recentre(centres, sums, sizes)
    for temperature in temperatures:
        moved = 0
        for begin in range(0, len(days), _BATCH):
            batch, smallest = everyone[begin : begin + _BATCH], sizes.min()
            nearest, first, second = _nearest(days, batch, centres)
            for index, day in enumerate(batch):
                own = labels[day]
                if sizes[own] < 2:
                    continue
                allowed_rise = temperature * np.random.standard_exponential() if temperature else 0.0  # noqa: NPY002
                leaving = sizes[own] / (sizes[own] - 1)
                least = second[index] * smallest / (smallest + 1) - first[index] * leaving
                if nearest[index] == own and least >= allowed_rise:
                    continue
                best, joining = own, np.inf
                for other in range(k):
                    cost = sizes[other] / (sizes[other] + 1) * _squared_distance(days, day, centres, other)
                    if other != own and cost < joining:
                        best, joining = other, cost
                if joining - leaving * _squared_distance(days, day, centres, own) * (1 - 1e-6) < allowed_rise:
                    _move(days, day, best, labels, sums, sizes)
                    for changed in (np.int64(own), np.int64(best)):
                        for dimension in range(days.shape[1]):
                            centres[changed, dimension] = sums[changed, dimension] / sizes[changed]
                    moved += 1
        if is_settled := not moved and not temperature:
            break
    return labels, _between_sum_of_squares(sums, sizes), is_settled


@kernel
def _between_sum_of_squares(sums: np.ndarray, sizes: np.ndarray) -> float:
    total = 0.0
    for centre in range(len(sums)):
        for dimension in range(sums.shape[1]):
            total += sums[centre, dimension] ** 2 / max(sizes[centre], 1)
    return total


@kernel
def _squared_distance(days: np.ndarray, day: int, centres: np.ndarray, centre: int) -> np.float32:
    squared = np.float32(0)
    for dimension in range(days.shape[1]):
        gap = days[day, dimension] - centres[centre, dimension]
        squared += gap * gap
    return squared


@kernel
def _nearest(days: np.ndarray, batch: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each day's nearest centre, and its squared distances to that one and the next."""
    chosen, squares = np.empty((len(batch), days.shape[1]), np.float32), np.empty(len(batch), np.float32)
    for index in range(len(batch)):
        day, copy, square = days[batch[index]], chosen[index], np.float32(0)
        for dimension in range(len(day)):
            copy[dimension] = day[dimension]
            square += day[dimension] * day[dimension]
        squares[index] = square
    products = centres @ chosen.T
    nearest = np.zeros(len(batch), np.int32)
    first, second = np.full(len(batch), np.inf, np.float32), np.full(len(batch), np.inf, np.float32)
    for centre in range(len(centres)):
        row, square = products[centre], np.float32(0)
        for dimension in range(centres.shape[1]):
            square += centres[centre, dimension] * centres[centre, dimension]
        for index in range(len(batch)):
            squared, best = square - row[index] - row[index], first[index]
            nearest[index] = centre if squared < best else nearest[index]
            second[index] = min(second[index], max(squared, best))
            first[index] = min(squared, best)
    zero = np.float32(0)
    for index in range(len(batch)):
        first[index] = max(first[index] + squares[index], zero)
        second[index] = max(second[index] + squares[index], zero)
    return nearest, first, second


@kernel
def _move(
    days: np.ndarray, day: int, to: int, labels: np.ndarray, sums: np.ndarray, sizes: np.ndarray
) -> None:
    was = labels[day]
    if was >= 0:
        sizes[was] -= 1
        for dimension in range(days.shape[1]):
            sums[was, dimension] -= days[day, dimension]
    sizes[to] += 1
    for dimension in range(days.shape[1]):
        sums[to, dimension] += days[day, dimension]
    labels[day] = to


@kernel
def _farthest(days: np.ndarray, labels: np.ndarray, centres: np.ndarray, sizes: np.ndarray) -> int:
    """The day that an empty type takes, or -1 if every day sits on its centre."""
    farthest, most = -1, np.float32(0)
    for day in range(len(days)):
        squared = _squared_distance(days, day, centres, labels[day])
        if squared > most and sizes[labels[day]] > 1:
            farthest, most = day, squared
    return farthest


@kernel
def _recentre(centres: np.ndarray, sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Move each centre to its days' mean, and give the most by which that closes those days' margins."""
    shifts = np.zeros(len(centres), np.float32)
    for centre in range(len(centres)):
        if sizes[centre]:
            squared = 0.0
            for dimension in range(centres.shape[1]):
                mean = sums[centre, dimension] / sizes[centre]
                squared += (mean - centres[centre, dimension]) ** 2
                centres[centre, dimension] = mean
            shifts[centre] = np.sqrt(squared)
    largest = next_largest = np.float32(0)
    for shift in shifts:
        largest, next_largest = max(largest, shift), max(next_largest, min(largest, shift))
    for centre, shift in enumerate(shifts):
        shifts[centre] += next_largest if shift == largest else largest
    return shifts


@kernel
def spread_starts(days: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Greedy k-means++: for each row of uniform draws, the best of days picked by squared distance."""
    squares = np.zeros(len(days), np.float32)
    for day in range(len(days)):
        for dimension in range(days.shape[1]):
            squares[day] += days[day, dimension] * days[day, dimension]
    chosen = np.empty(len(draws), np.int64)
    gaps, cumulative = np.full(len(days), np.inf, np.float32), np.arange(1.0, len(days) + 1)
    for centre in range(len(draws)):
        trials = np.minimum(np.searchsorted(cumulative, draws[centre] * cumulative[-1]), len(days) - 1)
        trials = trials[: len(trials) if centre else 1]
        outcomes, totals = days[trials] @ days.T, np.zeros(len(trials))
        for trial in range(len(trials)):
            row, square, total = outcomes[trial], squares[trials[trial]], np.float32(0)
            for day in range(len(days)):
                row[day] = max(min(gaps[day], square + squares[day] - row[day] - row[day]), np.float32(0))
                total += row[day]
            totals[trial] = total
        chosen[centre], gaps = trials[totals.argmin()], outcomes[totals.argmin()]
        running = 0.0
        for day in range(len(days)):
            running += gaps[day]
            cumulative[day] = running
    return chosen
