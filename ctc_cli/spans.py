"""Lengths of time and moments, as an operator writes and reads them."""

import re
from datetime import UTC, datetime

import typer

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def seconds(text: str) -> float:
    if not (found := re.fullmatch(r"([0-9]{1,5})([smhd])", text)):
        raise typer.BadParameter("give a whole number and its unit, such as 90d, 12h, 30m or 45s.")
    return int(found[1]) * _SECONDS[found[2]]


def seconds_until(text: str) -> float:
    """Of a length of time, or a date or time, which is in UTC unless it has a zone."""
    if "-" not in text:
        left = seconds(text)
    else:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise typer.BadParameter("give a date such as 2030-01-31, or a length such as 90d.") from None
        left = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    if not 0 < left < 1e10:
        raise typer.BadParameter("give a time that is still to come, within 300 years.")
    return left


def shown(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(round(timestamp), UTC):%Y-%m-%dT%H:%MZ}"
