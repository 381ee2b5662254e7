"""A classification as one NetCDF file: arrays as variables, and the rest as JSON in an attribute."""

import hashlib
import json
import platform
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import h5py
import numpy as np
import xarray as xr
from pydantic import BaseModel, TypeAdapter

from ctc_engine.classification import model_formats
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import MergedModel, regrouped, unmerged
from ctc_engine.classification.model import Model
from ctc_engine.classification.regime_index import RegimeIndex
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.preprocessing.preparation import STEPS, Normals, Preparation
from ctc_engine.readers.formats.netcdf.hdf5 import require_self_contained
from ctc_engine.specs.classification import ClassificationSpec, Summary, TypeInfo
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.day import Flag
from ctc_engine.specs.lamb import with_gale

_DAILY = "dates", "types", "distance", "runner_up", "outlier", "provisional"
_MEASURED = "distance", "runner_up"


class _Variable(BaseModel):
    quantity: Quantity
    variable: str
    samples: int
    steps: dict[str, dict[str, Any]]
    """Each step's settings. A step that is left out does nothing."""
    recent: list[int] = []
    """The dates of the last maps of its record."""
    provisional: list[int] = []


class _Merge(BaseModel):
    groups: list[int]
    """The group of each of the fit's types, from 0."""
    summary: Summary
    types: list[TypeInfo]


class _Description(BaseModel):
    format: Literal[2, 3]
    """Only a merge is 3, so that a version which would take it for its fit refuses it."""
    software: dict[str, str]
    spec: ClassificationSpec
    variables: list[_Variable]
    span: tuple[int, int] = Preparation.span
    summary: Summary
    types: list[TypeInfo]
    merge: _Merge | None = None
    """All else then describes the fit whose types were merged."""


@cache
def software() -> dict[str, str]:
    """The versions on which a result depends."""
    packages = "ctc", "numpy", "scipy", "numba", "xarray", "netCDF4", "cftime"
    return {"python": platform.python_version()} | {package: version(package) for package in packages}


def save(classification: Classification, path: Path) -> None:
    fit, merge = unmerged(classification), None
    model, catalogue = fit.model, fit.catalogue
    arrays = {"order": model.order, "centroids": model.centroids, "trained": model.trained}
    arrays |= {"outlier_limits": model.outlier_limits}
    arrays |= {
        name: one for name, one in {"axes": model.axes, "means": model.means}.items() if one is not None
    }
    arrays |= _prefixed("regime_", vars(model.index) if model.index else {}) | _prefixed(
        "flag_", catalogue.flags
    )
    arrays |= {name: getattr(catalogue, name) for name in _DAILY}
    arrays |= _prefixed("rule_", model.rule) | _prefixed("index_", catalogue.indices)
    if isinstance(classification.model, MergedModel):
        groups = classification.model.groups.tolist()
        merge = _Merge(groups=groups, summary=classification.summary, types=classification.types)
        arrays |= {f"merged_{name}": getattr(classification.catalogue, name) for name in _MEASURED}
    variables = []
    for number, normals in enumerate(model.preparation.variables):
        own, settings = vars(normals.source) | {"monthly": normals.monthly}, {}
        for name, step in normals.steps.items():
            settings[name], maps = step.saved()
            own |= _prefixed(f"{name}_", maps)
        described = vars(normals) | {"steps": settings}
        if model.recent and len((last := model.recent[number]).dates):
            own["recent"], days = last.values, last.dates.tolist()
            described |= {"recent": days, "provisional": sorted(last.provisional.intersection(days))}
        arrays |= _prefixed(f"variable{number}_", own)
        variables.append(_Variable.model_validate(described))
    description = _Description(
        format=3 if merge else 2,
        software=software(),
        spec=model.spec,
        variables=variables,
        span=model.preparation.span,
        summary=fit.summary,
        types=fit.types,
        merge=merge,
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
    spec, calendar, variables, recent = described.spec, described.summary.calendar, [], []
    for number, variable in enumerate(described.variables):
        own = _unprefixed(f"variable{number}_", arrays)
        steps: dict[str, Any] = {
            name: step(**variable.steps.get(name, {}), **_unprefixed(f"{name}_", own))
            for name, step in STEPS.items()
        }
        place = Grid(own["lat"], own["lon"]), spec.selection.coarsen
        variables.append(
            Normals(variable.quantity, variable.variable, *place, own["monthly"], variable.samples, **steps)
        )
        grid, days = variables[-1].grid, np.array(variable.recent, np.int32)
        maps, provisional = (
            own.get("recent", np.empty((0, grid.size), np.float32)),
            frozenset(variable.provisional),
        )
        recent.append(Field(maps, days, calendar, grid, variable.quantity, variable.variable, provisional))
    model = Model(
        spec,
        Preparation(tuple(variables), spec.preprocessing.sequence, described.span),
        arrays.get("axes"),
        _unprefixed("rule_", arrays),
        arrays["order"],
        arrays["centroids"],
        arrays["trained"],
        arrays["outlier_limits"],
        RegimeIndex(**_unprefixed("regime_", arrays)) if spec.regimes else None,
        arrays.get("means"),
        tuple(recent) if spec.reach.back else (),
    )
    daily = {name: arrays[name] for name in _DAILY}
    catalogue = Catalogue(
        calendar=calendar,
        indices=with_gale(_unprefixed("index_", arrays)),
        flags=TypeAdapter(dict[Flag, Any]).validate_python(_unprefixed("flag_", arrays)),
        **daily,
    )
    fit = Classification(model, catalogue, described.summary, described.types)
    return _merged(fit, described.merge, _unprefixed("merged_", arrays)) if described.merge else fit


def _merged(fit: Classification, merge: _Merge, measured: dict[str, Any]) -> Classification:
    groups = np.array(merge.groups)
    catalogue = replace(regrouped(fit.catalogue, groups), **measured)
    return Classification(MergedModel.of(fit, groups), catalogue, merge.summary, merge.types)


def _digest(description: str, arrays: dict[str, np.ndarray]) -> str:
    """HDF5 has no checksum on values, and one flipped bit in a centroid would change types silently."""
    digest = hashlib.sha256(description.encode())
    for name in sorted(arrays):
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()


def _prefixed(prefix: str, arrays: dict[Any, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def _unprefixed(prefix: str, arrays: dict[str, Any]) -> dict[str, Any]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
