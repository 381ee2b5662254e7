"""A defensible number of types, or the plain statement that none stands out."""

import numpy as np

from ctc_engine.evaluation.classifiability import against_red_noise
from ctc_engine.specs.evaluation import ChoiceOfK, Result, SizeEvidence
from ctc_engine.text.display import listed

CLEAR_GAP = 3.5
"""Standard deviations by which a gap must pass zero, so that chance passes at no k in a long range."""
CLEAR_DIP = 1.5
"""Standard errors. Every pair of types must reach it, and in one cloud the dip is negative."""
_NEARLY_WIDEST = 0.85


def choose(label: str, results: dict[int, Result], scores: np.ndarray, seed: int) -> ChoiceOfK:
    """The most types that dips in the density of days keep apart, if one more would gain nothing.

    The elbow, the classifiability and the peaks of the silhouette and of pseudo-F are given too. They decide
    nothing, because noise has them as well, and because they lean to the smallest k when types lie unevenly.
    """
    sizes = sorted(results)
    classifiability, ev, dip = against_red_noise(scores, sizes, seed)
    within = np.log((1 - ev).clip(1e-9))
    rows = [
        SizeEvidence(
            k=k,
            classification=results[k].classification,
            **results[k].metrics.model_dump(include={"ev", "silhouette", "pseudo_f"}),
            classifiability=classifiability[0, place],
            red_noise_90=np.quantile(classifiability[1:, place], 0.9),
            gap=within[1:, place].mean() - within[0, place],
            gap_sd=within[1:, place].std(ddof=1),
            dip=dip[place],
        )
        for place, k in enumerate(sizes)
    ]
    recommended, reason = verdict(rows)
    return ChoiceOfK(
        label=label,
        recommended=recommended,
        reason=f"{reason} {_on_classifiability(rows)}",
        elbow=_elbow(rows),
        best_silhouette=max(rows, key=lambda row: row.silhouette or -1).k,
        best_pseudo_f=max(rows, key=lambda row: row.pseudo_f or 0).k,
        sizes=rows,
    )


def verdict(rows: list[SizeEvidence]) -> tuple[int | None, str]:
    """Each sentence states only what its own branch has tested, so the text cannot contradict the rows."""
    tight = [row for row in rows if row.gap > CLEAR_GAP * row.gap_sd]
    if not tight:
        best = max(rows, key=_lead)
        return None, (
            f"No k stands out: at none are the types clearly tighter than red noise's. The gap must pass "
            f"{CLEAR_GAP} standard deviations, and is at most {_down(_lead(best))}, at k = {best.k}."
        )
    parted = [row for row in tight if _dip(row) >= CLEAR_DIP]
    if not parted:
        best = max(tight, key=_dip)
        return None, (
            f"No k stands out. The types are tighter than red noise's at k = {_sizes(tight)}, as those of "
            f"one skewed cloud would be too. But there some types run into each other: the dip between them "
            f"must reach {CLEAR_DIP} standard errors, and is at most {_down(_dip(best))}, at k = {best.k}."
        )
    best, widest = parted[-1], max(rows, key=lambda row: row.gap)
    found = (
        f"at k = {best.k}, the types are tighter than red noise's (a gap of {best.gap:.3f}, or "
        f"{_lead(best):.1f} standard deviations), and days are rarer between every two of them "
        f"(a dip of {_dip(best):.1f} standard errors)."
    )
    after = next((row for row in rows if row.k == best.k + 1), None)
    if after is None:
        doubt = f"k = {best.k + 1} was not tried: add it, and some beyond it"
    elif after.gap > best.gap + after.gap_sd:
        doubt = f"the gap widens to {after.gap:.3f} at k = {after.k}, so there may be more types"
    elif best.gap < _NEARLY_WIDEST * widest.gap:
        doubt = f"the gap widens to {widest.gap:.3f} at k = {widest.k}"
    else:
        return best.k, (
            f"{best.k} types stand out: {found} At k = {after.k} the dip is {_dip(after):.1f}."
            + (
                f" The gap is a little wider at k = {widest.k} ({widest.gap:.3f})."
                if widest.gap > best.gap
                else ""
            )
            + " A type that is rare, or close to another, may still hide among them."
        )
    return None, f"No k stands out for certain: {found} But {doubt}."


def _on_classifiability(rows: list[SizeEvidence]) -> str:
    above = [row for row in rows if row.classifiability > row.red_noise_90]
    where = f"k = {_sizes(above)}; one k in ten does so by chance" if above else "no k"
    return f"The classifiability, which decides nothing, passes red noise's 90% level at {where}."


def _lead(row: SizeEvidence) -> float:
    return row.gap / row.gap_sd if row.gap_sd else 0


def _dip(row: SizeEvidence) -> float:
    return row.dip or 0


def _down(figure: float) -> str:
    """Rounded so that a figure which falls short of a limit is not shown as reaching it."""
    return f"{np.floor(100 * figure) / 100:.2f}"


def _sizes(rows: list[SizeEvidence]) -> str:
    return listed([str(row.k) for row in rows], most=len(rows))


def _elbow(rows: list[SizeEvidence]) -> int:
    """The k whose explained variance lies farthest above the line between the first and the last."""
    k, ev = np.array([(row.k, row.ev or 0) for row in rows]).T
    return int(k[1:-1][np.argmax((ev - np.interp(k, k[[0, -1]], ev[[0, -1]]))[1:-1])])
