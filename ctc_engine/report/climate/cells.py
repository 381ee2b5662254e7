"""Estimates as the cells of a table."""

from ctc_engine.report.tables import _number


def with_interval(value: float | None, low: float | None, high: float | None, scale: float = 1) -> str:
    shown = [
        _number(None if one is None else scale * one, "+z.2f" if scale == 1 else "+z.1f")
        for one in (value, low, high)
    ]
    return shown[0] if low is None else "{} ({} to {})".format(*shown)


def marked(cell: str, significant: bool) -> str:
    """The mark leads, so that figures stay in line at the right."""
    return "* " * significant + cell


def probability(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else _number(p, ".3f")
