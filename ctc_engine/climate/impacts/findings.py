"""An impact study's findings in plain sentences. Only what is significant is called a difference."""

from collections.abc import Iterator

import numpy as np

from ctc_engine.climate.impacts.change import PARTS
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.numerics.resampling import LEVEL
from ctc_engine.text import places
from ctc_engine.text.climate import wording
from ctc_engine.text.climate.impacts import estimate, number
from ctc_engine.text.display import counted, listed, printable

_MOST_DESCRIBED = 8
_WORDS = {"precipitation": ("wetter", "drier"), "temperature": ("warmer", "colder")}


def findings(found: ImpactFigures) -> list[str]:
    """Types go by their numbers, and by their own names if the figures have them."""
    voice = _Voice(found)
    few = found.summary.series <= _MOST_DESCRIBED
    each = range(found.summary.series)
    sentences = [
        voice.data(),
        *found.summary.notes,
        voice.separation(),
        *(map(voice.of_series, each) if few else voice.of_types()),
        voice.skill(),
    ]
    if found.summary.periods:
        sentences += [voice.periods(), *(map(voice.change, each) if few else [voice.mean_change()])]
    return list(filter(None, sentences))


class _Voice:
    def __init__(self, found: ImpactFigures) -> None:
        self._found, self._summary = found, found.summary
        self._units = self._summary.units.replace("degC", "°C")
        self._place = "grid point" if found.grid else "station"
        self._more, self._less = _WORDS.get(self._summary.quantity, ("higher", "lower"))
        risks = found["risk_ratio"]
        self._raised = np.where(found["risk_ratio_significant"] & (risks > 1), risks, 0)

    def data(self) -> str:
        summary, types = self._summary, counted(len(self._found["days"]), "type")
        where = f"at {counted(summary.series, self._place)}"
        if self._found.grid and summary.extent:
            where += f" over {summary.extent}"
        elif summary.series == 1:
            where = f"({printable(self._found.names[0], 80)})"
        lag = f" {counted(abs(summary.lag), 'day')} {'later' if summary.lag > 0 else 'earlier'}"
        return (
            f"The {types} are set against {summary.long_name}{lag * bool(summary.lag)} {where}, on "
            f"{counted(summary.days, 'day')} from {summary.start} to {summary.end}, in "
            f"{wording.months(summary.months)}. An event is a day {summary.event.replace('degC', '°C')}. "
            "Brackets hold 95% intervals."
        )

    def separation(self) -> str:
        explained, p = self._found["explained_variance"], self._found["p_adjusted"]
        if np.isnan(explained).all():
            return "The weather does not vary, so the types explain nothing."
        told = f"The types explain {self._range(100 * explained)}% of the variance of the daily anomalies"
        tested, passed = _count(~np.isnan(p)), _count(p <= LEVEL)
        if not tested:
            return f"{told}. These days are too few to tell that from chance."
        if len(p) == 1:
            verdict = "more" if passed else "no more"
            return f"{told}: {verdict} than they explain of other years' weather (p = {p[0]:.3f})."
        return f"{told}. That is more than chance at {passed:,} of the {counted(tested, self._place)} tested."

    def of_series(self, series: int) -> str:
        found = self._found
        anomaly, significant = found["anomaly"][:, series], found["significant"][:, series]
        if np.isnan(found["anomaly_p"][:, series]).all():
            return ""
        sides = []
        for sign, word in (1, self._more), (-1, self._less):
            if len(rows := np.flatnonzero(significant & (sign * anomaly > 0))):
                row = rows[np.argmax(sign * anomaly[rows])]
                most = ", most of all" * (len(rows) > 1)
                lead = f"{len(rows)} types are {word} than usual{most} {self._type(row)}"
                lead = lead if most else f"{self._type(row)} is {word} than usual"
                sides.append(f"{lead}, at {self._estimate('anomaly', row, series)}")
        told = "; ".join(sides) or "no tested type's mean differs from the usual by more than chance"
        return f"{self._at(series, told)}.{self._riskiest(series)}"

    def of_types(self) -> Iterator[str]:
        found = self._found
        tested = ~np.isnan(found["anomaly_p"])
        if not tested.any():
            return
        if not found["significant"].any():
            yield f"At no {self._place} does a tested type differ from the usual by more than chance."
        for sign, word in (1, self._more), (-1, self._less):
            marked = found["significant"] & (sign * found["anomaly"] > 0)
            if marked.any():
                sizes = np.where(marked, sign * found["anomaly"], 0)
                widest = np.lexsort((-sizes.sum(axis=1), -marked.sum(axis=1)))
                rows = [row for row in widest[:3] if marked[row].any()]
                counts = [
                    f"{self._type(row)} (at {counted(_count(marked[row]), self._place)})" for row in rows
                ]
                row, series = np.unravel_index(sizes.argmax(), sizes.shape)
                yield (
                    f"Significantly {word} than usual {'is' if len(rows) == 1 else 'are, above all,'} "
                    f"{listed(counts)}. The largest such anomaly is that of {self._type(row)} at "
                    f"{self._name(series)}: {self._estimate('anomaly', row, series)}."
                )
        if (raised := self._raised).any():
            row = np.lexsort((-raised.sum(axis=1), -np.count_nonzero(raised, axis=1)))[0]
            ratios = raised[row][raised[row] > 0]
            yield (
                f"The risk of an event is significantly raised most widely by {self._type(row)}: at "
                f"{counted(len(ratios), self._place)}, where it is {self._range(ratios)} times the usual."
            )

    def skill(self) -> str:
        skill = self._found["brier_skill"]
        if not (known := _count(~np.isnan(skill))):
            return ""
        told = (
            "In years that were left out, the types foretold events with a Brier skill of "
            f"{self._range(skill)}, where 0 is no better than the month alone and 1 is perfect."
        )
        above = f" It is above 0 at {_count(skill > 0):,} of {counted(known, self._place)}."
        return told + above * (known > 1)

    def periods(self) -> str:
        first, second = (f"{one.start} to {one.end}" for one in self._summary.periods or ())
        return f"Changes are those of {second} against {first}."

    def change(self, series: int) -> str:
        found = self._found
        if np.isnan(found["total"][series]):
            return ""
        p = found["total_p"][series]
        verdict = (
            "cannot be tested" if np.isnan(p) else "may be chance" + " among so many series" * int(p <= LEVEL)
        )
        verdict = "is significant" if found["total_significant"][series] else verdict
        total, frequency, within = (self._estimate(name, series) for name in PARTS[:3])
        told = (
            f"the mean changed by {total}, which {verdict}. The types' frequencies give {frequency}, changes "
            f"within the types {within}, and both together {self._amount(found['combined'][series])}"
        )
        return f"{self._at(series, told)}."

    def mean_change(self) -> str:
        found = self._found
        if not (known := ~np.isnan(found["total"])).any():
            return ""
        grid = found.grid
        weights = (grid.area if grid else np.ones(len(known)))[known]
        total, frequency, within, combined = (
            self._amount(np.average(found[name][known], weights=weights)) for name in PARTS
        )
        tested = _count(~np.isnan(found["total_p"]))
        verdict = (
            f" It is significant at {found['total_significant'].sum():,} of {counted(tested, self._place)}."
        )
        return (
            f"Over all {self._place}s the mean changed by {total}: {frequency} from the types' frequencies, "
            f"{within} within the types, and {combined} from both together.{verdict * bool(tested)}"
        )

    def _riskiest(self, series: int) -> str:
        found = self._found
        if not (raised := self._raised[:, series]).any():
            return ""
        at = int(raised.argmax()), series
        times = estimate(*found.with_interval("risk_ratio", at), units="times the usual")
        told = (
            f" The risk of an event rises most with {self._type(at[0])}, to {times}, "
            f"or {number(100 * found['event_share'][at])}% of its days."
        )
        if "rain_share" in found.arrays:
            rain, days = (number(100 * found[name][at]) for name in ("rain_share", "day_share"))
            told += f" It brings {rain}% of the rain on {days}% of the days."
        return told

    def _at(self, series: int, told: str) -> str:
        return told[0].upper() + told[1:] if self._summary.series == 1 else f"At {self._name(series)}, {told}"

    def _name(self, series: int | np.integer) -> str:
        if grid := self._found.grid:
            row, column = np.unravel_index(series, grid.shape)
            return places.point(grid.lat[row], grid.lon[column])
        return printable(self._found.names[series])

    def _type(self, row: int | np.integer) -> str:
        plain, arrays = f"type {row + 1}", self._found.arrays
        own = str(arrays["name"].values[row]) if "name" in arrays.coords else plain
        return plain if own.lower() == plain else f'{plain} "{printable(own)}"'

    def _amount(self, value: float) -> str:
        return f"{number(value, signed=True)} {self._units}".rstrip()

    def _estimate(self, name: str, *at: int | np.integer) -> str:
        return estimate(*self._found.with_interval(name, at), self._units, signed=True)

    @staticmethod
    def _range(values: np.ndarray) -> str:
        return " to ".join(dict.fromkeys(number(end(values)) for end in (np.nanmin, np.nanmax)))


def _count(marked: np.ndarray) -> int:
    return int(np.count_nonzero(marked))
