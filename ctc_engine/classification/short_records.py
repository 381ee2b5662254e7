"""A fixed rule types any day rightly. What else a fit estimates from its days needs enough of them."""

from ctc_engine.errors import InputError
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.text.display import counted

_LEAST_DAYS, _DAYS_A_TYPE = 100, 10
"""A 99th percentile needs a hundred. With few days to a type, each is close to its composite."""


def is_short(spec: ClassificationSpec, days: int, k: int) -> bool:
    """Whether a fixed rule has too few days for the statistics. What would type days by them is refused."""
    if not spec.method.is_fixed or days >= (least := max(_LEAST_DAYS, _DAYS_A_TYPE * k)):
        return False
    if spec.regimes:
        raise InputError(
            "too_little_data",
            f"Regime indices are standardised over the selected days, and {days} are too few. Leave out "
            f"`regimes`; or select {least} or more, and then assign these days.",
        )
    return True


def note(days: int) -> str:
    return (
        f"The types are the fixed rule's, but the statistics are of only {counted(days, 'day')}. So no "
        "day is called an outlier, and composites, distances and explained variance are theirs alone."
    )
