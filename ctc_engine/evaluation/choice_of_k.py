"""A defensible number of types, or the plain statement that none stands out."""

import numpy as np

from ctc_engine.evaluation.classifiability import against_red_noise
from ctc_engine.specs.evaluation import ChoiceOfK, Result, SizeEvidence

_CLEAR = 3.5
"""Standard deviations by which a gap must pass zero, so that chance passes at no k in a long range."""
_REPRODUCIBLE = 0.99
"""Runs this alike have found the same types, even if those in red noise do too."""


def choose(label: str, results: dict[int, Result], scores: np.ndarray, seed: int) -> ChoiceOfK:
    """The k at which types are tightest against red noise's, if that lead is clear and they are reproducible.

    The elbow and the peaks of the silhouette and of pseudo-F are given too. They decide nothing, because
    noise has them as well, and because they lean to the smallest k when types lie unevenly apart.
    """
    sizes = sorted(results)
    classifiability, ev = against_red_noise(scores, sizes, seed)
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
        )
        for place, k in enumerate(sizes)
    ]
    widest = max(rows, key=lambda row: row.gap)
    best = next(row for row in rows if row.gap >= widest.gap - widest.gap_sd)
    doubt = _doubt(best, rows)
    evidence = (
        f"The gap to red noise levels off at k = {best.k}, where it is {best.gap:.3f} (standard deviation "
        f"{best.gap_sd:.3f}). There the classifiability is {best.classifiability:.3f}, and red noise's "
        f"90% level is {best.red_noise_90:.3f}."
    )
    return ChoiceOfK(
        label=label,
        recommended=None if doubt else best.k,
        reason=f"No k stands out: {doubt}. {evidence}" if doubt else evidence,
        elbow=_elbow(rows),
        best_silhouette=max(rows, key=lambda row: row.silhouette or -1).k,
        best_pseudo_f=max(rows, key=lambda row: row.pseudo_f or 0).k,
        sizes=rows,
    )


def _doubt(best: SizeEvidence, rows: list[SizeEvidence]) -> str | None:
    if best.gap <= _CLEAR * best.gap_sd:
        return "the days cluster no better than red noise does"
    if best is rows[-1] or (best is rows[0] and best.k > 2):
        return "the best lies at the end of the range, so try beyond it"
    if best.classifiability < min(best.red_noise_90, _REPRODUCIBLE):
        return "k-means finds the same types no more often than it does in red noise"
    return None


def _elbow(rows: list[SizeEvidence]) -> int:
    """The k whose explained variance lies farthest above the line between the first and the last."""
    k, ev = np.array([(row.k, row.ev or 0) for row in rows]).T
    return int(k[1:-1][np.argmax((ev - np.interp(k, k[[0, -1]], ev[[0, -1]]))[1:-1])])
