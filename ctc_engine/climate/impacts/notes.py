"""Notes on an impact study's data: what could not be measured, and what may mislead."""

from collections.abc import Mapping, Sequence

import numpy as np

from ctc_engine.climate.impacts import rain
from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data import dates
from ctc_engine.numerics.contrasts import Design
from ctc_engine.numerics.resampling import LEAST_YEARS
from ctc_engine.text.display import counted, first_few

_JUMP = (
    f"a jump in the yearly rain by a factor of over {rain.BREAK_FACTOR}. "
    "Check the units and the gauge before trusting any figure"
)


def notes(sample: Sample, periods: list[Design], found: Mapping[str, np.ndarray]) -> list[str]:
    days, few = found["days"].sum(axis=0), f"under {LEAST_YEARS} years"
    held, long = days > 0, found["years"] >= LEAST_YEARS
    rare = (found["days"] > 0) & np.isnan(found["anomaly_low"]) & long
    patchy = days < 0.9 * len(sample.typed.rows)
    cases = {
        "no weather on these days": ~held,
        f"{few} of data, and so no p-values or intervals": held & ~long,
        "gaps on over a tenth of the days, which bias the figures if they go with the weather": held & patchy,
        "no event, and so no risk ratios or skill": held & (found["events"] == 0),
        "an event on every day, so no type can raise its risk": held & (found["events"] == days),
        f"types that occur in {few}, which get no p-values or intervals": rare.any(axis=0),
    }
    if sample.is_rain and not sample.averaged:
        cases[_JUMP] = ~np.isnan(found["break_year"])
    if periods:
        cases[f"{few} in a period, and so no interval of the change"] = held & np.isnan(found["total_low"])
    names = None if sample.grid else sample.names
    told = [f"{_those(which, names)} {what}." for what, which in cases.items() if which.any()]
    if sample.is_rain and (stations := sample.averaged):  # Their mean hides a jump, and still suffers it.
        (by_year,) = sample.typed.tallies(stations.values[sample.rows], "year group")
        if (broken := ~np.isnan(rain.break_year(by_year, sample.typed.years.numbers))).any():
            told.append(f"{_those(broken, stations.names)} {_JUMP}.")
    if len({frozenset(dates.months(one.dates).tolist()) for one in periods}) > 1:
        told.append("The two periods hold different months, so their types differ by the season too.")
    if untyped := len(sample.every_day.rows) - len(sample.typed.rows):
        told.append(f"The usual weather also takes in {counted(untyped, 'day')} without a type.")
    return told


def _those(which: np.ndarray, names: Sequence[str] | None) -> str:
    if len(which) == 1:
        return "The series has"
    if which.all():
        return "Each series has"
    places = np.flatnonzero(which).tolist()
    named = f" ({first_few(names[place] for place in places)})" if names else ""
    return f"Of the {len(which):,} series, {len(places):,}{named} {'has' if len(places) == 1 else 'have'}"
