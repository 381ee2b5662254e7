"""The engine as a scikit-learn estimator. That is slow to load, so nothing imports this unasked."""

from typing import Any, Self

import numpy as np
import xarray as xr
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import labelled
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.interface.data import Data, field_of
from ctc_engine.interface.fitting import MethodGiven, fit
from ctc_engine.prediction.assignment import assign
from ctc_engine.prediction.distances import squared_distances
from ctc_engine.specs.classification import Preprocessing, Selection
from ctc_engine.specs.methods import METHODS

_NO_TYPE = -1
_OF_METHODS = {name for method in METHODS.values() for name in method.model_fields} - {"name", "k"}


class CirculationTypes(ClusterMixin, TransformerMixin, BaseEstimator):
    """A scikit-learn estimator that sorts daily maps into types, for pipelines and grid search.

    `X` is a DataArray with time as its first dimension, and results have a row for each of its times, in its
    order. A single map gives one row. Other data that `read` takes gives a row for each day, but scikit-learn
    cannot split it.
    A bare NumPy array has no dates or places, so scalers and the like go after this step.

    Parameters
    ----------
    method : str or spec
        As in `fit`.
    k : int, optional
        The number of types.
    selection, preprocessing, seed : optional
        As in `fit`.
    **parameters
        The method's own, such as `restarts`. A grid search may set any of them. None leaves one unset.

    Attributes
    ----------
    labels_ : ndarray of int
        Each training row's type, from 1 as in the catalogue; -1 if it was not selected or has no type.
    fitted_ : Fitted
        The classification, to plot, evaluate or save.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.pipeline import Pipeline
    >>> steps = Pipeline([("types", ctc.CirculationTypes("kmeans", restarts=2)), ("ridge", Ridge())])
    >>> pressure = maps.sel(lat=50, lon=0).values
    >>> GridSearchCV(steps, {"types__k": [2, 6]}, cv=2).fit(maps, pressure).best_params_
    {'types__k': 6}
    """

    def __init__(
        self,
        method: MethodGiven = "kmeans",
        k: int | None = None,
        *,
        selection: Selection | dict[str, Any] | None = None,
        preprocessing: Preprocessing | dict[str, Any] | None = None,
        seed: int | None = None,
        **parameters: Any,
    ) -> None:
        self.method, self.k, self.seed = method, k, seed
        self.selection, self.preprocessing = selection, preprocessing
        self._parameters = parameters

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        # scikit-learn finds parameters in the signature, which cannot name those of every method.
        return super().get_params(deep) | self._parameters

    def set_params(self, **params: Any) -> Self:
        own = {name: params.pop(name) for name in params.keys() & {*_OF_METHODS, *self._parameters}}
        super().set_params(**params)
        self._parameters = self._parameters | own
        return self

    def fit(self, X: Data, y: object = None) -> Self:
        """Learn the types.

        Parameters
        ----------
        X : data
            The training maps.
        y : optional
            Ignored.

        Returns
        -------
        CirculationTypes
            This estimator.

        Examples
        --------
        >>> types = ctc.CirculationTypes("ward", k=3).fit(maps[:90])
        >>> types.labels_.tolist() == fitted.catalogue.type.tolist()
        True
        """
        field, rows = _read(X)
        given = {name: value for name, value in self.get_params().items() if value is not None}
        self.fitted_ = fit(field, **given)
        self.labels_ = _labels(self.fitted_.classification.catalogue, rows)
        return self

    def predict(self, X: Data) -> np.ndarray:
        """Type days by the method's own rule.

        Parameters
        ----------
        X : data
            Maps of the same quantity, on any grid that covers the region.

        Returns
        -------
        ndarray of int
            Each row's type, from 1; -1 if it has none.

        Examples
        --------
        >>> ctc.CirculationTypes("ward", k=3).fit(maps[:90]).predict(maps[90:]).shape
        (30,)
        """
        field, rows = _read(X)
        return _labels(self._typed(field), rows)

    def transform(self, X: Data) -> np.ndarray:
        """Measure each day's distance from every type's composite.

        Parameters
        ----------
        X : data
            As in `predict`.

        Returns
        -------
        ndarray
            Rows by types, type 1 first: the weighted root mean square, in the field's units (hPa, m, degC).
            It is NaN in a row without a type. The training mean stands in for a type without days.

        Examples
        --------
        >>> ctc.CirculationTypes("ward", k=3).fit(maps[:90]).transform(maps[90:]).shape
        (30, 3)
        """
        field, rows = _read(X)
        days = self._typed(field).dates
        squares, _ = squared_distances(self.fitted_.classification.model, field, days)
        return _by_row(np.sqrt(squares), days, rows, np.nan)

    def score(self, X: Data, y: object = None) -> float:
        """Find the share of the days' variance about the training mean that their types explain.

        Parameters
        ----------
        X : data
            As in `predict`.
        y : optional
            Ignored.

        Returns
        -------
        float
            At most 1. It tends to rise with k, so compare at one k, or score a later step of a pipeline.

        Examples
        --------
        >>> types = ctc.CirculationTypes("kmeans", k=3, restarts=2).fit(maps)
        >>> round(types.score(maps), 4) == round(types.fitted_.summary.ev, 4)
        True
        """
        typed = self._typed(field := field_of(X))
        squares, total = squared_distances(self.fitted_.classification.model, field, typed.dates)
        return float(1 - squares[np.arange(len(total)), typed.types - 1].sum() / total.sum())

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return self.fitted_.types["name"].to_numpy(object)

    def _typed(self, field: Field) -> Catalogue:
        check_is_fitted(self)
        return assign(self.fitted_.classification, field).catalogue


def _read(data: Data) -> tuple[Field, np.ndarray]:
    """The field, and each row's date. Reading sorts the days and drops blank ones, but `y` keeps its rows."""
    field = field_of(data)
    if not isinstance(data, xr.DataArray):
        return field, field.dates
    if len(field.dates) == 1 and not any(data[name].dtype.kind in "MO" for name in data.dims):
        return field, field.dates  # A single map, whose time is a scalar.
    first = data[data.dims[0]]
    if first.dtype.kind not in "MO" or not np.isin(field.dates, rows := labelled.dates_of(first)).all():
        raise InputError(
            "invalid_time",
            f"scikit-learn takes `{first.name}` for the samples, and it does not hold the maps' dates. "
            "Transpose the array, so that time comes first.",
        )
    return field, rows


def _labels(catalogue: Catalogue, rows: np.ndarray) -> np.ndarray:
    return _by_row(catalogue.types, catalogue.dates, rows, _NO_TYPE)


def _by_row(values: np.ndarray, days: np.ndarray, rows: np.ndarray, missing: float) -> np.ndarray:
    found = values[np.searchsorted(days, rows).clip(max=len(days) - 1)]
    found[~np.isin(rows, days)] = missing
    return found
