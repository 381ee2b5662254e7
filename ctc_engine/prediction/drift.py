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
from ctc_engine.numerics.contingency import mean_of_known
from ctc_engine.prediction.conform import place
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.preparation import Normals, Preparation
from ctc_engine.readers import Run
from ctc_engine.text.display import counted

LEAST_YEARS = 10

ByLead = dict[int, np.ndarray]
_A_YEAR = dates.from_ordinals(np.arange(366), "standard")


def leads(run: Run, days: np.ndarray, calendar: str) -> list[int]:
    return (dates.ordinals(days, calendar) - dates.ordinals(_start(run), calendar)).tolist()


def served(reforecasts: Sequence[Run]) -> list[str]:
    """The times of year at which enough years have runs, as MM-DD/MM-DD. To have none is an error."""
    starts = np.array([_year(run) for run in reforecasts])
    years = np.array([len(set(_near(starts, time)[1])) for time in dates.year_fraction(_A_YEAR, "standard")])
    if years.max() < LEAST_YEARS:
        raise _too_few(int(years.max()), "any time of year")
    enough, names = years >= LEAST_YEARS, [dates.iso(day)[5:] for day in _A_YEAR.tolist()]
    firsts, lasts = (np.flatnonzero(enough & ~np.roll(enough, step)) for step in (1, -1))
    if not len(firsts):
        return [f"{names[0]}/{names[-1]}"]
    lasts = np.roll(lasts, -int(lasts[0] < firsts[0]))  # One stretch may pass the new year.
    return [f"{names[first]}/{names[last]}" for first, last in zip(firsts, lasts, strict=True)]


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
        near, years = _near(self._starts, _year(run))
        if len(set(years)) < LEAST_YEARS:
            raise _too_few(len(set(years)), f"the time of year of {run.start}")
        past = (
            [_at_hour(own, _hour(self._reforecasts[number]) - _hour(run)) for own in self._departure(number)]
            for number in near.tolist()
        )
        return [_over_years(variable, years) for variable in zip(*past, strict=True)]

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
            self._departures[number] = [
                {lead: mean_of_known(maps) for lead, maps in own.items()} for own in found
            ]
        return self._departures[number]


def _near(starts: np.ndarray, time: float) -> tuple[np.ndarray, np.ndarray]:
    """Which starts lie at this time of year, and how many years after it each does."""
    near = np.flatnonzero(annual_cycle.near(starts, np.array([time])))
    return near, np.round(starts[near] - time)


def _too_few(years: int, when: str) -> InputError:
    return InputError(
        "short_climatology",
        f"The model's past runs are from {counted(years, 'year')} within {annual_cycle.SAME_SEASON} days of "
        f"{when}. Under {LEAST_YEARS} years, their weather would be taken for the model's error. "
        "Give more, or do without them.",
    )


def _hour(run: Run) -> int:
    return int(run.start[11:13])


def _at_hour(departures: ByLead, later: int) -> ByLead:
    """For a run that starts so many hours earlier in the day, and so is that much older on each lead day.

    It is interpolated between two leads. Where one of them is lacking, as at either end, the other holds.
    """
    if not later:
        return departures
    step, weight = int(np.sign(later)), abs(later) / 24
    found = {}
    for lead in {*departures, *(lead - step for lead in departures)}:
        own, neighbour = departures.get(lead), departures.get(lead + step)
        if own is None or neighbour is None:
            found[lead] = departures[lead if neighbour is None else lead + step]
        else:
            found[lead] = own + weight * (neighbour - own)
    return found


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
                mean_of_known([past[n][lead] for n in having if years[n] == year])
                for year in set(years[having])
            ]
            drift[lead] = np.nan_to_num(mean_of_known(yearly))
    return drift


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
            f"The model's past runs have under {LEAST_YEARS} years in the training months for lead day "
            f"{lacking[0]}. Give reforecasts as long as the run, or limit the run with `period`.",
        )
    corrected = field.values - np.array([errors[lead] for lead in wanted])
    return replace(field, values=corrected.astype(np.float32))
