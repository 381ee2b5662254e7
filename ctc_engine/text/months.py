"""The months in English. Python's own names follow the locale."""

from collections.abc import Collection

MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
MONTHS = tuple(name[:3] for name in MONTH_NAMES)


def in_a_row(months: Collection[int]) -> list[int]:
    """In order from the first, if they are two to eleven that follow each other. Otherwise none."""
    firsts = {month for month in months if (month - 2) % 12 + 1 not in months}
    if len(firsts) != 1 or (count := len(set(months))) == 1:
        return []
    return [(min(firsts) - 1 + step) % 12 + 1 for step in range(count)]
