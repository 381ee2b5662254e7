"""A classification as one NetCDF file: arrays as variables, and the rest as JSON in an attribute."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import h5py
import numpy as np
import xarray as xr
from pydantic import BaseModel

from ctc_engine.classification import model_formats
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.preprocessing.preparation import Normals, Preparation
from ctc_engine.preprocessing.steps import STEPS
from ctc_engine.readers.formats.netcdf.hdf5 import require_self_contained
from ctc_engine.specs.classification import ClassificationSpec, Summary, TypeInfo
from ctc_engine.specs.dataset import Quantity

_DAILY = "dates", "types", "distance", "runner_up", "outlier", "provisional"


class _Variable(BaseModel):
    quantity: Quantity
    variable: str
    samples: int
    steps: dict[str, dict[str, Any]]
    """Each step's settings."""


class _Description(BaseModel):
    format: Literal[2] = 2
    software: dict[str, str]
    spec: ClassificationSpec
    variables: list[_Variable]
    summary: Summary
    types: list[TypeInfo]


@cache
def software() -> dict[str, str]:
    """The versions on which a result depends."""
    packages = "ctc", "numpy", "scipy", "numba", "xarray", "netCDF4", "cftime"
    return {"python": platform.python_version()} | {package: version(package) for package in packages}


def save(classification: Classification, path: Path) -> None:
    model, catalogue = classification.model, classification.catalogue
    arrays = {"order": model.order, "centroids": model.centroids, "trained": model.trained}
    arrays |= {"outlier_limits": model.outlier_limits}
    arrays |= {} if model.axes is None else {"axes": model.axes}
    arrays |= {name: getattr(catalogue, name) for name in _DAILY}
    arrays |= _prefixed("rule_", model.rule) | _prefixed("index_", catalogue.indices)
    variables = []
    for number, normals in enumerate(model.preparation.variables):
        own, settings = vars(normals.source) | {"monthly": normals.monthly}, {}
        for name, step in normals.steps.items():
            settings[name], maps = step.saved()
            own |= _prefixed(f"{name}_", maps)
        arrays |= _prefixed(f"variable{number}_", own)
        variables.append(_Variable.model_validate(vars(normals) | {"steps": settings}))
    description = _Description(
        software=software(),
        spec=model.spec,
        variables=variables,
        summary=classification.summary,
        types=classification.types,
    ).model_dump_json()
    xr.Dataset(
        {name: ([f"{name}_{axis}" for axis in range(array.ndim)], array) for name, array in arrays.items()},
        attrs={
            "title": "A frozen circulation type classification",
            "ctc_model": description,
            "sha256": _digest(description, arrays),
        },
    ).to_netcdf(path, engine="netcdf4")


def load(path: Path, max_bytes: int = 16 * 2**30) -> Classification:
    """Open a saved classification. A file that is anything else, or has been changed, is refused."""
    try:
        require_self_contained(path)
        with xr.open_dataset(path, engine="netcdf4") as stored:
            text = stored.attrs["ctc_model"]
            if stored.nbytes > max_bytes:
                raise InputError(
                    "too_large", f"The model takes {stored.nbytes} bytes, over the limit of {max_bytes}."
                )
            arrays = {str(name): variable.values for name, variable in stored.variables.items()}
            if stored.attrs["sha256"] != _digest(text, arrays):
                raise InputError(
                    "not_a_model", "The model file has been damaged or changed. Export it again."
                )
        described = json.loads(text)
        model_formats.upgrade(described, arrays)
        return _classification(_Description.model_validate(described), arrays)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, RuntimeError, TypeError) as error:
        detail = "It is no saved model, or one from a later version. Give a classification's `model.nc`."
        raise InputError("not_a_model", detail) from error


def is_model(path: Path) -> bool:
    """Whether any version saved the file, be it one that this version can load or not."""
    try:
        with h5py.File(path, "r", locking=False) as stored:
            return "ctc_model" in stored.attrs
    except OSError:
        return False


def _classification(described: _Description, arrays: dict[str, Any]) -> Classification:
    spec, variables = described.spec, []
    for number, variable in enumerate(described.variables):
        own = _unprefixed(f"variable{number}_", arrays)
        steps: dict[str, Any] = {
            name: step(**variable.steps[name], **_unprefixed(f"{name}_", own)) for name, step in STEPS.items()
        }
        place = Grid(own["lat"], own["lon"]), spec.selection.coarsen
        variables.append(
            Normals(variable.quantity, variable.variable, *place, own["monthly"], variable.samples, **steps)
        )
    model = Model(
        spec,
        Preparation(tuple(variables), spec.preprocessing.sequence),
        arrays.get("axes"),
        _unprefixed("rule_", arrays),
        arrays["order"],
        arrays["centroids"],
        arrays["trained"],
        arrays["outlier_limits"],
    )
    daily = {name: arrays[name] for name in _DAILY}
    catalogue = Catalogue(calendar=described.summary.calendar, indices=_unprefixed("index_", arrays), **daily)
    return Classification(model, catalogue, described.summary, described.types)


def _digest(description: str, arrays: dict[str, np.ndarray]) -> str:
    """HDF5 has no checksum on values, and one flipped bit in a centroid would change types silently."""
    digest = hashlib.sha256(description.encode())
    for name in sorted(arrays):
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()


def _prefixed(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def _unprefixed(prefix: str, arrays: dict[str, Any]) -> dict[str, Any]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
