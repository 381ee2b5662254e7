"""One classification: fit it, look at it, keep it, and type new days with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cftime
import numpy as np
import pandas as pd
import xarray as xr

from ctc_engine.classification import model_file
from ctc_engine.classification.classification import Classification
from ctc_engine.data.field import Field
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.evaluation.training_data import require_training_days
from ctc_engine.interface.data import Data, Raw, field_of, sources
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.classification import ClassificationSpec, Summary, require_distinct
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.evaluation import Result
from ctc_engine.specs.forecast import ForecastSpec
from ctc_engine.text.exports import with_names
from ctc_engine.workflows import fitting, predicting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    classification: Classification
    field: Field | None = None
    """What it was trained on. Evaluating needs it, and a saved model does not hold it."""

    def __repr__(self) -> str:
        name, summary = self.classification.model.spec.method.name, self.summary
        return f"<{name}: {summary.k} types, {summary.days} days, explained variance {summary.ev:.3f}>"

    @property
    def summary(self) -> Summary:
        return self.classification.summary

    @property
    def catalogue(self) -> pd.DataFrame:
        return _frame(self.classification.days(), self.summary.calendar)

    @property
    def types(self) -> pd.DataFrame:
        return pd.DataFrame(map(dict, self.classification.types)).set_index("type")

    def composites(self, of: Data | None = None) -> xr.Dataset:
        """Each type's mean map and anomaly: of what was classified, or of other data."""
        return self.classification.composites(None if of is None else field_of(of))

    def renamed(self, names: dict[int, str]) -> "Fitted":
        if unknown := set(names) - set(self.types.index):
            raise InputError("unknown_type", f"The types run from 1 to {self.summary.k}, so not {unknown}.")
        types = [
            one.model_copy(update={"name": names.get(one.type, one.name)})
            for one in self.classification.types
        ]
        require_distinct(types, names)
        return replace(self, classification=replace(self.classification, types=types))

    def assign(
        self, data: Data, *, own_reference: dict[str, str] | None = None, **reading: Any
    ) -> pd.DataFrame:
        """Type new days. `attrs["summary"]` has their frequency and persistence, and the training days'."""
        spec = AssignmentSpec.model_validate({"own_reference": own_reference})
        given = field_of(data) if isinstance(data, Field | Stations) else sources(data)
        result = predicting.assign(self.classification, given, DatasetSpec(**reading), spec)
        days = _frame(with_names(result.days(), self.classification.types), result.summary.calendar)
        days.attrs["summary"] = result.summary
        return days

    def forecast(
        self,
        data: Raw | Sequence[Raw],
        *,
        expected_members: int | None = None,
        expected_days: int | None = None,
        allow_gaps: bool = False,
        model_climatology: Raw | Sequence[Raw] | None = None,
        **reading: Any,
    ) -> pd.DataFrame:
        """Each type's probability, by run and day. `attrs["runs"]` has the members' types too."""
        asked = ForecastSpec(
            expected_members=expected_members, expected_days=expected_days, allow_gaps=allow_gaps
        )
        past = [] if model_climatology is None else sources(model_climatology)
        runs = predicting.forecast(self.classification, sources(data), DatasetSpec(**reading), asked, past)
        shares = {(run.start, day.date): list(day.probabilities.values()) for run in runs for day in run.days}
        table = pd.DataFrame(shares, index=self.types.index).T.rename_axis(["start", "date"])
        table.attrs["runs"] = runs
        return table

    def plot(self, name: str = "composites", *, type: int | None = None, of: Data | None = None) -> "Figure":
        from ctc_engine.plots import classification_figure  # Matplotlib is slow to import.

        return classification_figure(
            name, self.classification, type=type, maps=None if of is None else self.composites(of)
        )

    def report(
        self, path: str | PathLike[str], result: Result | None = None, title: str = "Circulation types"
    ) -> None:
        """Write one HTML file. With its `result` from an evaluation, that has the metrics too."""
        from ctc_engine.report import classification_report

        settings = self.settings(self.classification.model.spec.model_dump(mode="json"))
        page = classification_report(self.classification, title=title, settings=settings, result=result)
        with replacing(path) as draft:
            draft.write_text(page, "utf-8")

    def settings(self, spec: dict[str, Any]) -> dict[str, Any]:
        dataset = self.field and self.field.report().model_dump(mode="json")
        return {"spec": spec, "dataset": dataset, "software": model_file.software()}

    def save(self, path: str | PathLike[str]) -> None:
        with replacing(path) as draft:
            self.classification.save(draft)


def fit(
    data: Data,
    method: str,
    *,
    selection: dict[str, Any] | None = None,
    preprocessing: dict[str, Any] | None = None,
    seed: int = 0,
    others: Sequence[Data] = (),
    catalogue: Raw | None = None,
    **parameters: Any,
) -> Fitted:
    """Classify, as in `fit(maps, "kmeans", k=9)`. `others` are further variables.

    The method `imported` takes its types from `catalogue`.
    """
    shared = {"selection": selection or {}, "preprocessing": preprocessing or {}, "seed": seed}
    spec = ClassificationSpec.model_validate({"method": {"name": method, **parameters}, **shared})
    field = field_of(data, others)
    (source,) = [None] if catalogue is None else sources(catalogue)
    return Fitted(fitting.fit(field, spec, source), field)


def load(path: str | PathLike[str], data: Data | None = None, *, others: Sequence[Data] = ()) -> Fitted:
    """Open a `model.nc`, saved here or by a server. With the data it was trained on, it can be evaluated."""
    loaded = Fitted(model_file.load(Path(path).resolve(strict=True)))
    field = training_field(data, others)
    return loaded if field is None else with_field(loaded, field)


def training_field(data: Data | None, others: Sequence[Data]) -> Field | None:
    if data is None and len(others):
        raise InputError("no_dataset", "`others` are further variables. Give the main one as `data`.")
    return None if data is None else field_of(data, others)


def with_field(fitted: Fitted, field: Field) -> Fitted:
    require_training_days(fitted.classification, field)
    return replace(fitted, field=field)


def _frame(days: list[dict[str, Any]], calendar: str) -> pd.DataFrame:
    frame = pd.DataFrame(days).astype(
        {"type": "Int64", "runner_up": "Int64", "distance": float, "outlier": "boolean"}
    )
    if "indices" in frame:
        frame = frame.join(pd.DataFrame([row or {} for row in frame.pop("indices")]))
    frame["name"], text = frame.pop("name"), frame.pop("date")
    if calendar in ("standard", "proleptic_gregorian"):
        return frame.set_axis(pd.DatetimeIndex(np.array(text, "datetime64[s]"), name="date"))
    stamps = [cftime.datetime.strptime(date, "%Y-%m-%d", calendar) for date in text]
    return frame.set_axis(xr.CFTimeIndex(stamps, name="date"))
