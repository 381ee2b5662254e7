"""Atmospheric circulation type classification: readers, methods, evaluation, assignment and plots.

`read` checks data, `fit` classifies it, and `load` opens a saved model. `evaluate` and `run_study` compare
classifications. Bad data raises `InputError`, and a bad spec pydantic's `ValidationError`.

Examples
--------
Every other example goes on from this one. Its maps are synthetic: put your own files in their place.

>>> import ctc_engine as ctc
>>> from ctc_engine import synthetic
>>> maps = synthetic.pressure(days=120, step=5)
>>> fitted = ctc.fit(maps[:90], "ward", k=3)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ctc_engine.errors import InputError

if TYPE_CHECKING:
    from ctc_engine.data.field import Field
    from ctc_engine.data.stations import Stations
    from ctc_engine.interface.climate.projections import ModelStudy
    from ctc_engine.interface.climate.trends import TrendStudy
    from ctc_engine.interface.data import read
    from ctc_engine.interface.desk import Verified
    from ctc_engine.interface.estimator import CirculationTypes
    from ctc_engine.interface.findings import Findings, SurfaceData, evaluate, run_study
    from ctc_engine.interface.fitted import Fitted
    from ctc_engine.interface.fitting import fit, load
    from ctc_engine.interface.impact import Impact
    from ctc_engine.interface.lamb_grid import lamb_grid, plot_lamb_grid
    from ctc_engine.specs.base import Period, Region
    from ctc_engine.specs.classification import ClassificationSpec, Preprocessing, Regimes, Selection
    from ctc_engine.specs.dataset import DatasetSpec
    from ctc_engine.specs.evaluation import StabilitySpec
    from ctc_engine.specs.impact import Event
    from ctc_engine.specs.methods import (
        AverageLinkage,
        Centre,
        CompleteLinkage,
        Gmm,
        Gwt,
        Imported,
        Jenkinson,
        Kirchhofer,
        Kmeans,
        Kmedoids,
        Kruizinga,
        Litynski,
        Lund,
        Patterns,
        Pct,
        PctKmeans,
        Pxe,
        Random,
        Sandra,
        Som,
        SomKmeans,
        Ward,
    )
    from ctc_engine.specs.study import StudyMethod, StudySpec
    from ctc_engine.specs.table import TableSpec

__all__ = [
    "AverageLinkage",
    "Centre",
    "CirculationTypes",
    "ClassificationSpec",
    "CompleteLinkage",
    "DatasetSpec",
    "Event",
    "Field",
    "Findings",
    "Fitted",
    "Gmm",
    "Gwt",
    "Impact",
    "Imported",
    "InputError",
    "Jenkinson",
    "Kirchhofer",
    "Kmeans",
    "Kmedoids",
    "Kruizinga",
    "Litynski",
    "Lund",
    "ModelStudy",
    "Patterns",
    "Pct",
    "PctKmeans",
    "Period",
    "Preprocessing",
    "Pxe",
    "Random",
    "Regimes",
    "Region",
    "Sandra",
    "Selection",
    "Som",
    "SomKmeans",
    "StabilitySpec",
    "Stations",
    "StudyMethod",
    "StudySpec",
    "SurfaceData",
    "TableSpec",
    "TrendStudy",
    "Verified",
    "Ward",
    "evaluate",
    "fit",
    "lamb_grid",
    "load",
    "plot_lamb_grid",
    "read",
    "run_study",
]

# Each is imported on first use, so that the specs need no NumPy, and reading no numba.
_HOMES = {
    "data.field": "Field",
    "data.stations": "Stations",
    "interface.climate.projections": "ModelStudy",
    "interface.climate.trends": "TrendStudy",
    "interface.data": "read",
    "interface.desk": "Verified",
    "interface.estimator": "CirculationTypes",
    "interface.findings": "Findings SurfaceData evaluate run_study",
    "interface.fitted": "Fitted",
    "interface.fitting": "fit load",
    "interface.impact": "Impact",
    "interface.lamb_grid": "lamb_grid plot_lamb_grid",
    "specs.impact": "Event",
    "specs.base": "Period Region",
    "specs.classification": "ClassificationSpec Preprocessing Regimes Selection",
    "specs.dataset": "DatasetSpec",
    "specs.evaluation": "StabilitySpec",
    "specs.study": "StudyMethod StudySpec",
    "specs.table": "TableSpec",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names.split()), "specs.methods")
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return __all__
