"""Lamb types at every point, in words."""

from ctc_engine.specs.lamb_grid import LambGridSummary
from ctc_engine.text.display import counted


def sentences(summary: LambGridSummary) -> list[str]:
    commonest = sorted(summary.frequency.items(), key=lambda pair: -pair[1])[:3]
    shares = ", ".join(f"{name} ({share:.0%})" for name, share in commonest if share)
    return [
        f"{len(summary.frequency)} Lamb types at {counted(summary.points, 'point')} ({summary.extent}), on "
        f"{counted(summary.days, 'day')} from {summary.start} to {summary.end}.",
        f"Over that area the commonest are {shares}, and gales take {summary.gale_frequency:.1%} of days.",
    ]
