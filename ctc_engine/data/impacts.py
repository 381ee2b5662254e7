"""An impact study's figures as CF data, and as tables. The client reads them as the engine does."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import BaseModel

from ctc_engine.data.grid import Grid
from ctc_engine.specs.impact import (
    ImpactChange,
    ImpactSummary,
    ImpactTables,
    SeriesTest,
    TypeImpact,
    require_listed,
)
from ctc_engine.text.display import counted

_IN_ITS_UNITS = "mean", "anomaly", "threshold", "total", "frequency", "within", "combined"


@dataclass(frozen=True, eq=False, repr=False)
class ImpactFigures:
    arrays: xr.Dataset

    def __repr__(self) -> str:
        summary, types = self.summary, counted(self.arrays.sizes["type"], "type")
        return f"<Impact on {summary.long_name}: {summary.series:,} series, {types}, {summary.days:,} days>"

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self)[1:-1])}</p>{self.tests.to_html(max_rows=30)}"

    @cached_property
    def summary(self) -> ImpactSummary:
        """What was studied.

        Returns
        -------
        ImpactSummary
            The `units`, the `days` and `years`, the `event` in words, and `notes` on what is left out.

        Examples
        --------
        >>> fitted.impact(maps).summary.event
        'above the 90th percentile for the time of year'
        """
        return ImpactSummary.model_validate_json(self.arrays.attrs["summary"])

    @property
    def table(self) -> pd.DataFrame:
        """What each type brings.

        Returns
        -------
        pandas.DataFrame
            By `series` and `type`: `name`, `days`, `mean` and `anomaly` (in the data's units), `event_share`,
            `risk_ratio`, `day_share`, and for rain `rain_share`. Shares run from 0 to 1. `_low` and `_high`
            end a 95% interval. `significant` (of `anomaly_p`) and `risk_ratio_significant` (of
            `risk_ratio_p`) hold the false discovery rate at 5% over the table.

        Examples
        --------
        >>> fitted.impact(maps).table.days.sum().item()
        90
        """
        return self._frame(TypeImpact, type=self.arrays["type"].values)

    @property
    def tests(self) -> pd.DataFrame:
        """Whether the types matter at all.

        Returns
        -------
        pandas.DataFrame
            By `series`: `explained_variance` (from 0 to 1), its `p` and `p_adjusted`, `brier_skill`,
            `years`, `events`, the event's `threshold`, and for rain any `break_year`.

        Examples
        --------
        >>> len(fitted.impact(maps, by="point").tests)
        135
        """
        return self._frame(SeriesTest)

    @property
    def change(self) -> pd.DataFrame | None:
        """The change from the first of `periods` to the second.

        Returns
        -------
        pandas.DataFrame or None
            By `series`, in the data's units: `total`, and its parts `frequency`, `within` and `combined`,
            the intervals of the first three, `total_p` and `total_significant`. None without `periods`.

        Examples
        --------
        >>> fitted.impact(maps, periods=[{"end": "2001-02-14"}, {"start": "2001-02-15"}]).change.shape
        (1, 12)
        """
        return self._frame(ImpactChange) if "total" in self.arrays else None

    def to_xarray(self) -> xr.Dataset:
        """Copy all the tables' columns into xarray, to map them or to save them as NetCDF.

        Returns
        -------
        xarray.Dataset
            By `type` and `series`; or for the points of a grid, by `type`, `lat` and `lon`.

        Examples
        --------
        >>> fitted.impact(maps, by="point").to_xarray()["risk_ratio"].dims
        ('type', 'lat', 'lon')
        """
        return self.arrays.copy(deep=True)

    @property
    def names(self) -> list[str]:
        return point_names(self.grid) if self.grid else self.arrays["series"].values.tolist()

    @property
    def grid(self) -> Grid | None:
        return (
            Grid(self.arrays["lat"].values, self.arrays["lon"].values) if "lat" in self.arrays.dims else None
        )

    def __getitem__(self, name: str) -> np.ndarray:
        """One figure by series, or by type and series."""
        found = self.arrays[name]
        return found.values.reshape(*found.shape[: "type" in found.dims], -1)

    def with_interval(self, name: str, at: Any = ...) -> tuple[Any, Any, Any]:
        """A figure, and the low and high ends of its interval."""
        return self[name][at], self[f"{name}_low"][at], self[f"{name}_high"][at]

    def listed(self) -> ImpactTables:
        require_listed(self.summary.series)
        frames = {"table": self.table, "tests": self.tests, "change": self.change}
        return ImpactTables(**{name: None if one is None else _rows(one) for name, one in frames.items()})

    def _frame(self, row: type[BaseModel], **inner: np.ndarray) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.names, *inner.values()], names=["series", *inner])
        columns = {}
        for name in row.model_fields:
            if name in self.arrays.variables and name not in index.names:
                columns[name] = np.resize(self[name].T, len(index))
        return pd.DataFrame(columns, index if inner else index.get_level_values(0))


def labelled(
    figures: Mapping[str, np.ndarray], series: Grid | list[str], summary: ImpactSummary
) -> xr.Dataset:
    """From arrays by series, or by type and series."""
    axes: dict[str, Any] = series.coordinates if isinstance(series, Grid) else {"series": series}
    shape = series.shape if isinstance(series, Grid) else [len(series)]
    variables = {
        name: (
            ["type"] * (values.ndim - 1) + list(axes),
            values.reshape(*values.shape[:-1], *shape),
            {"long_name": name.replace("_", " "), "units": summary.units if _has_units(name) else "1"},
        )
        for name, values in figures.items()
    }
    types = "type", np.arange(1, len(figures["days"]) + 1, dtype="i4"), {"long_name": "circulation type"}
    attrs = {
        "Conventions": "CF-1.8",
        "title": "Impacts of circulation types",
        "summary": summary.model_dump_json(),
    }
    return xr.Dataset(variables, axes | {"type": types}, attrs)


def point_names(grid: Grid) -> list[str]:
    lats, lons = ([f"{value:g}" for value in axis] for axis in (grid.lat, (grid.lon + 180) % 360 - 180))
    return [f"{lat}, {lon}" for lat in lats for lon in lons]


def _has_units(name: str) -> bool:
    return name.removesuffix("_low").removesuffix("_high") in _IN_ITS_UNITS


def _rows(frame: pd.DataFrame) -> Any:
    frame = frame.reset_index()
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
