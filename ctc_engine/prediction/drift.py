"""A forecast model's mean error by lead, from its past runs.

Their mean departure from the training climate is that error only once their weather has averaged out. So
it takes many years, all at the time of year of the run that is to be corrected.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.numerics.contingency import ratio
from ctc_engine.prediction.conform import place
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.preparation import Normals, Preparation
from ctc_engine.readers import Run
from ctc_engine.text.display import counted

LEAST_YEARS = 10

ByLead = dict[int, np.ndarray]


def leads(run: Run, days: np.ndarray, calendar: str) -> list[int]:
    return (dates.ordinals(days, calendar) - dates.ordinals(_start(run), calendar)).tolist()


class Drift:
    def __init__(self, preparation: Preparation, reforecasts: Sequence[Run]) -> None:
        self._preparation, self._reforecasts = preparation, reforecasts
        self._starts = np.array([_year(run) for run in reforecasts])
        self._departures: dict[int, list[ByLead]] = {}
        self._latest: tuple[str, list[ByLead]] = "", []

    def removed(self, fields: tuple[Field, ...], run: Run) -> tuple[Field, ...]:
        """One member's placed variables, less their drift."""
        if self._latest[0] != run.start:
            self._latest = run.start, self._of(run)
        return tuple(_corrected(one, run, own) for one, own in zip(fields, self._latest[1], strict=True))

    def _of(self, run: Run) -> list[ByLead]:
        """For each variable, at the leads that enough years reach."""
        near = np.flatnonzero(annual_cycle.near(self._starts, np.array([_year(run)])))
        years = np.round(self._starts[near] - _year(run))
        if len(set(years)) < LEAST_YEARS:
            raise InputError(
                "short_climatology",
                f"`model_climatology` has runs from {counted(len(set(years)), 'year')} within "
                f"{annual_cycle.SAME_SEASON} days of the time of year of {run.start}. Under {LEAST_YEARS} "
                "years, their weather would be taken for the model's error. Give more, or leave it out.",
            )
        return [_over_years(past, years) for past in zip(*map(self._departure, near.tolist()), strict=True)]

    def _departure(self, number: int) -> list[ByLead]:
        """One past run's, for each variable, as the mean of its members."""
        if number not in self._departures:
            run, variables = self._reforecasts[number], self._preparation.variables
            found: list[dict[int, list[np.ndarray]]] = [defaultdict(list) for _ in variables]
            for member in run.members.values():
                for normals, field, own in zip(
                    variables, place(self._preparation, member)[0], found, strict=True
                ):
                    errors = field.values - _usual(normals, field)
                    for lead, error in zip(leads(run, field.dates, field.calendar), errors, strict=True):
                        if not np.isnan(error).all():
                            own[lead].append(error)
            self._departures[number] = [{lead: _mean(maps) for lead, maps in own.items()} for own in found]
        return self._departures[number]


def _start(run: Run) -> np.ndarray:
    return np.array([dates.parse(run.start[:10])])


def _year(run: Run) -> float:
    """Its start, in years."""
    return (dates.years(_start(run)) + dates.year_fraction(_start(run), _calendar(run)))[0]


def _calendar(run: Run) -> str:
    return next((field.calendar for field in run.members.values()), "standard")


def _over_years(past: Sequence[ByLead], years: np.ndarray) -> ByLead:
    drift = {}
    for lead in set().union(*past):
        having = [number for number, own in enumerate(past) if lead in own]
        if len(set(years[having])) >= LEAST_YEARS:
            # Each year counts once, or the weather of one that has many runs would stand out again.
            yearly = [
                _mean([past[n][lead] for n in having if years[n] == year]) for year in set(years[having])
            ]
            drift[lead] = np.nan_to_num(_mean(yearly))
    return drift


def _mean(maps: list[np.ndarray]) -> np.ndarray:
    return ratio(np.nansum(maps, axis=0), np.count_nonzero(~np.isnan(maps), axis=0))


def _usual(normals: Normals, field: Field) -> np.ndarray:
    """Monthly means, interpolated between the middles of months; NaN in a month without training days."""
    month = dates.months(field.dates) - 1
    offset = np.clip(dates.year_fraction(field.dates, field.calendar) * 12 - month - 0.5, -0.5, 0.5)
    own, neighbour = normals.monthly[month], normals.monthly[(month + np.sign(offset).astype(int)) % 12]
    return own + np.abs(offset)[:, None] * np.nan_to_num(neighbour - own)


def _corrected(field: Field, run: Run, errors: ByLead) -> Field:
    wanted = leads(run, field.dates, field.calendar)
    if lacking := sorted(set(wanted) - set(errors)):
        raise InputError(
            "short_climatology",
            f"The model climatology has under {LEAST_YEARS} years in the training months for lead day "
            f"{lacking[0]}. Give reforecasts as long as the run, or limit the run with `period`.",
        )
    corrected = field.values - np.array([errors[lead] for lead in wanted])
    return replace(field, values=corrected.astype(np.float32))
