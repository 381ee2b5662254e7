"""Climate models, as tables, figures and a report."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.projections.ensemble import together
from ctc_engine.data.field import Field
from ctc_engine.data.frames import table_frame
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.interface.climate.telling import Told
from ctc_engine.interface.data import Data, field_of, sources
from ctc_engine.interface.reporting import write_report
from ctc_engine.readers import Source
from ctc_engine.readers.refusals import blaming
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.projection import Projection, ProjectionSpec
from ctc_engine.specs.style import Style
from ctc_engine.text.climate import projections as projection_text
from ctc_engine.workflows import projecting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


Models = Mapping[str, Data | list[Field] | dict[str, Any]]


@dataclass(frozen=True, eq=False, repr=False)
class ModelStudy(Told):
    """What `Fitted.project` found. Frequencies, and their biases and changes, are shares from 0 to 1.

    Attributes
    ----------
    findings : list of str
        What was found, in plain sentences.
    table : pandas.DataFrame
        By `label` and `type`: `frequency`, `training_frequency`, `bias`, `bias_low`, `bias_high`, `p` and
        `significant`; the like for the mean spell; and the composite's `pattern_correlation` and `rmse`.
    change : pandas.DataFrame
        By `label` and `type`: `change`, `change_low`, `change_high`, `p` and `significant`, and the like for
        the mean spell. It is empty without `periods`.
    models : pandas.DataFrame
        By `label`: the days that were used, `overlap`, and the means over the types.
    agreement : pandas.DataFrame
        By `of` (`bias` or `change`) and `type`: the mean and the range, the signs, and `robust`.
    transitions : pandas.DataFrame
        By `label`, `from` and `to`: `share` and `training_share`.
    composites : xarray.Dataset
        The models' own `mean` and `anomaly`, by `label`, `type`, `lat` and `lon`.
    result : Projection
        Every figure, and the `notes`, as a pydantic model.

    Examples
    --------
    >>> fitted.project({"Itself": maps[:90]}).models.overlap.round(6).tolist()
    [1.0]
    """

    result: Projection
    composites: xr.Dataset
    classification: Classification
    settings: dict[str, Any]

    @property
    def table(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "table", self.result)

    @property
    def change(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "change", self.result)

    @property
    def models(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "models", self.result)

    @property
    def agreement(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "agreement", self.result)

    @property
    def transitions(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "transitions", self.result)

    def plot(self, name: str = "bias", *, label: str | None = None, **style: Any) -> "Figure":
        """Draw a figure.

        Parameters
        ----------
        name : str
            `bias`, `spells`, `change` or `patterns`; or of one model, `composites` or `transitions`.
        label : str, optional
            That model, if there are several.
        **style
            As in `Fitted.plot`.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> fitted.project({"Model": maps}).plot("bias").savefig("bias.svg")
        """
        from ctc_engine.plots import styled  # Matplotlib is slow to import.
        from ctc_engine.plots.climate.projections import projection_figure

        with styled(Style(**style)):
            return projection_figure(name, self.result, self.classification, self.composites, label)

    def report(self, path: str | PathLike[str], title: str = "Circulation types in climate models") -> None:
        """Write the findings, figures, tables and settings as one HTML file.

        Parameters
        ----------
        path : path
            The file, which is replaced once the new one is whole.
        title : str
            The page's heading.

        Examples
        --------
        >>> fitted.project({"Model": maps}).report("models.html")
        """
        from ctc_engine.report.climate import projection_report

        page = projection_report(
            self.result, self.classification, self.composites, title=title, settings=self.settings
        )
        write_report(path, page)


def find_projection(
    classification: Classification,
    trained_on: Field | None,
    models: Models,
    spec: ProjectionSpec,
    reading: dict[str, Any],
) -> tuple[Projection, xr.Dataset]:
    if not models or not isinstance(models, Mapping) or isinstance(models, xr.Dataset):
        raise InputError("no_models", 'Give each model\'s data under a label, as in {"CNRM": "psl_*.nc"}.')
    # A file that is missing is told before any is read.
    given = {str(label): _runs(str(label), data, reading) for label, data in models.items()}
    results = []
    for label, (runs, own) in progress.steps(list(given.items())):
        with blaming(label):
            results.append(projecting.project(classification, label, runs, own, spec, trained_on))
    found, names = together(results), [one.name for one in classification.types]
    return projection_text.named(found.result, names), classification.named(found.composites)


def _runs(label: str, data: Any, reading: dict[str, Any]) -> tuple[list[Field] | list[Source], DatasetSpec]:
    with blaming(label):
        if isinstance(data, dict):
            if "data" not in data:
                raise InputError("no_files", "Give its files as `data`, beside the options for reading them.")
            reading = reading | data
            data = reading.pop("data")
        runs = data if isinstance(data, list | tuple) else [data]
        if any(isinstance(run, Field | Stations) for run in runs):
            return list(map(field_of, runs)), DatasetSpec(**reading)
        return sources(runs), DatasetSpec(**reading)
