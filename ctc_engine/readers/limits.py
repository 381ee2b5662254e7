"""The refusal of work that is too large."""

from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Limits


def require(limits: Limits, name: str, amount: int, what: str) -> None:
    """`what` is a sentence with a place for the amount."""
    if amount > (allowed := getattr(limits, name)):
        raise InputError(
            "limit_exceeded",
            f"{what.format(f'{amount:,}')}, and the limit `{name}` is {allowed:,}. "
            "Give fewer or smaller files, narrow `region` or `period`, or raise the limit.",
        )
