"""A classification as one NetCDF file: arrays as variables, and the rest as JSON in an attribute."""

from importlib.metadata import version
from pathlib import Path
from typing import Literal

import numpy as np
import xarray as xr
from pydantic import BaseModel

from ctc_engine.catalogue import Catalogue
from ctc_engine.classification import Classification
from ctc_engine.grid import Grid
from ctc_engine.model import Model
from ctc_engine.preparation import Preparation
from ctc_engine.specs.classification import ClassificationSpec, Summary, TypeInfo
from ctc_engine.specs.dataset import Quantity

_RULE = "rule_"
_DAILY = "dates", "types", "distance", "runner_up", "outlier", "provisional"


class _Description(BaseModel):
    format: Literal[1] = 1
    ctc: str
    spec: ClassificationSpec
    quantity: Quantity
    summary: Summary
    types: list[TypeInfo]
    outlier_distance: float


def save(classification: Classification, path: Path) -> None:
    model, preparation = classification.model, classification.model.preparation
    variables = {
        "lat": ("lat", preparation.source.lat, {"units": "degrees_north"}),
        "lon": ("lon", preparation.source.lon, {"units": "degrees_east"}),
        "weights": ("point", preparation.weights),
        "climatology": (("term", "point"), preparation.climatology),
        "centre": ("point", preparation.centre),
        "order": ("type", model.order),
        "centroids": (("label", "feature"), model.centroids),
        "trained": ("label", model.trained),
        **{name: ("day", getattr(classification.catalogue, name)) for name in _DAILY},
        **{
            _RULE + name: ([f"{name}_{axis}" for axis in range(array.ndim)], array)
            for name, array in model.rule.items()
        },
        **({} if model.axes is None else {"axes": (("component", "feature"), model.axes)}),
    }
    description = _Description(
        ctc=version("ctc"),
        spec=model.spec,
        quantity=preparation.quantity,
        summary=classification.summary,
        types=classification.types,
        outlier_distance=model.outlier_distance,
    )
    attrs = {"title": "A frozen circulation type classification", "ctc_model": description.model_dump_json()}
    xr.Dataset(variables, attrs=attrs).to_netcdf(path, engine="netcdf4")


def load(path: Path) -> Classification:
    stored = xr.load_dataset(path, engine="netcdf4")
    described = _Description.model_validate_json(stored.attrs["ctc_model"])
    arrays: dict[str, np.ndarray] = {
        str(name): variable.values for name, variable in stored.variables.items()
    }
    preparation = Preparation(
        described.quantity,
        Grid(arrays["lat"], arrays["lon"]),
        described.spec.selection.coarsen,
        arrays["weights"],
        arrays["climatology"],
        arrays["centre"],
    )
    model = Model(
        described.spec,
        preparation,
        arrays.get("axes"),
        {name.removeprefix(_RULE): array for name, array in arrays.items() if name.startswith(_RULE)},
        arrays["order"],
        arrays["centroids"],
        arrays["trained"],
        described.outlier_distance,
    )
    catalogue = Catalogue(calendar=described.summary.calendar, **{name: arrays[name] for name in _DAILY})
    return Classification(model, catalogue, described.summary, described.types)
