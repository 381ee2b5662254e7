"""What a job will need, worked out from the shapes before any value is read."""

from collections.abc import Sequence

import psutil

from ctc_engine import threads
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.numerics import low_rank
from ctc_engine.numerics.eofs import FIRST_TRY, SPARE
from ctc_engine.numerics.kernels import TILE_POINTS
from ctc_engine.preprocessing.learning import anomaly_of
from ctc_engine.preprocessing.selection import listed, select_days, select_points
from ctc_engine.specs.classification import ClassificationSpec

PROGRAM = 350 * 2**20


def estimate(field: Field, specs: Sequence[ClassificationSpec], *, evaluated: bool = False) -> int:
    """The peak in bytes for fitting these specs of one selection, beyond the field, which stays on disk.

    It holds for a smooth field. On a rough one, Ward, Lund and the metrics also need `products.exact`.
    """
    selection = specs[0].selection
    days = len(select_days(field, selection, selection.period, "selection.period"))
    grids = [select_points(one.grid, selection.region, selection.coarsen)[0] for one in field.variables]
    selected = sum(grid.size for grid in grids) // selection.coarsen**2
    points = selected * specs[0].preprocessing.sequence
    fine = low_rank.fine_width(points)
    short = points if points <= TILE_POINTS else low_rank.PRINCIPAL_AXES
    types = sum(spec.method.k for spec in specs)

    held = 4 * days * (fine + 3 * short) + 8 * types * (3 * points + days)
    held += sum(2 * days * getattr(spec.method, "restarts", 0) for spec in specs)
    if selected < sum(one.grid.size for one in field.variables):
        # An annual cycle is fitted to every month, so its days are cut out too.
        period = specs[0].preprocessing.reference or selection.period
        seasonal = any(
            anomaly_of(one, specs[0].preprocessing, period) == "seasonal" for one in field.variables
        )
        held += 4 * max(days, seasonal * int(dates.within(field.dates, period).sum())) * selected
    preprocessing = specs[0].preprocessing
    if preprocessing.low_pass or preprocessing.high_pass:
        every_day = int(dates.within(field.dates, preprocessing.reference or selection.period).sum())
        held += 4 * max(days, every_day * (preprocessing.normalise == "seasonal")) * selected
    passing = max(_while_fitting(spec, days, points, fine) for spec in specs)
    if evaluated:
        passing = max(passing, 8 * days * (2 * short + len(specs) * max(spec.method.k for spec in specs)))
    return PROGRAM + held + passing


def check(
    field: Field, specs: Sequence[ClassificationSpec], limit: int | None = None, *, evaluated: bool = False
) -> None:
    """Refuse work that cannot fit in `limit` bytes, or else in this machine's memory."""
    for spec in specs:
        _require_few_days(field, spec)
    remedy = (
        "Narrow `selection.region` or `selection.period`, raise `selection.coarsen` or `selection.every`, "
        "ask for fewer types or methods, or raise the limit."
    )
    require(estimate(field, specs, evaluated=evaluated), limit, remedy)


def require(needed: int, limit: int | None, remedy: str) -> None:
    if needed > (limit := limit or psutil.virtual_memory().total):
        raise InputError(
            "too_large",
            f"The job needs about {needed / 2**30:.1f} GiB of memory, and the limit is "
            f"{limit / 2**30:.1f} GiB. {remedy}",
        )


def _require_few_days(field: Field, spec: ClassificationSpec) -> None:
    method, selection = spec.method, spec.selection
    if method.thins_days:
        return
    days = len(listed(select_days(field, selection, selection.period, "selection.period"), selection)[0])
    if days > method.table_days:
        raise InputError(
            "too_large",
            f"{method.name} holds the distances between all days, and takes at most {method.table_days:,}. "
            f"The selection has {days:,}. Narrow `selection.period` or `selection.months`, or raise "
            "`selection.every`, and then assign the other days. Or use ward, which has no limit.",
        )


def _while_fitting(spec: ClassificationSpec, days: int, points: int, fine: int) -> int:
    method, pca = spec.method, spec.preprocessing.pca
    types = getattr(method, "nodes", method.k)
    rotated = getattr(method, "components", types // 2)
    components = max(pca if isinstance(pca, int) else FIRST_TRY * bool(pca), rotated) + SPARE
    shuffles = 12 * getattr(method, "epochs", 0) * (days + types**2) * (threads.count() + 1)
    table = method.pair_bytes * min(len(spec.selection.dates or range(days)), days, method.table_days) ** 2
    # Ward keeps centres for half of the fine scores. The principal axes come from a few days in float64.
    few = low_rank.PRINCIPAL_DAYS
    copy = 2 * days * fine + 8 * few * (fine + 3 * min(fine, few)) + 128 * points**2 * (points <= TILE_POINTS)
    return copy + 48 * components * (points + days) + shuffles + table
