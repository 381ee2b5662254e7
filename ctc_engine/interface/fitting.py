"""Getting a classification: by fitting one, or by loading one that was saved."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

from ctc_engine.classification import model_file
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.evaluation.training_data import require_training_days
from ctc_engine.interface.data import Data, Raw, field_of, fields_of, sources
from ctc_engine.interface.fitted import Fitted
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.refusals import blaming
from ctc_engine.remote import copies
from ctc_engine.specs.address import shown
from ctc_engine.specs.classification import (
    ClassificationSpec,
    Preprocessing,
    Regimes,
    Selection,
)
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.methods import AnyMethod, Method, file_among
from ctc_engine.specs.recipes import RecipeName
from ctc_engine.workflows import fitting

MethodGiven: TypeAlias = str | AnyMethod | ClassificationSpec


def fit(
    data: Data,
    method: MethodGiven | None = None,
    *,
    preset: RecipeName | None = None,
    selection: Selection | dict[str, Any] | None = None,
    preprocessing: Preprocessing | dict[str, Any] | None = None,
    seed: int | None = None,
    regimes: Regimes | dict[str, Any] | None = None,
    match: Fitted | str | PathLike[str] | None = None,
    others: Sequence[Data] = (),
    catalogue: Raw | None = None,
    patterns: Raw | None = None,
    **parameters: Any,
) -> Fitted:
    """Sort days into circulation types. The same data, spec and seed give the same types.

    Parameters
    ----------
    data : data
        Daily or sub-daily maps: whatever `read` takes or gives.
    method : str, a method's spec, or ClassificationSpec
        A name such as `"kmeans"`, a spec such as `Kmeans(k=9)`, or the whole spec.
        The arguments below take the place of what a spec holds.
    preset : str, optional
        `winter_regimes`, `year_round_regimes` or `cap`. It sets what you do not, the method included.
    selection : Selection or dict, optional
        The `region` (degrees), `period`, `months` (1 to 12), `coarsen` (points), `every` (days) and a list
        of `dates`. By default, all of the data.
    preprocessing : Preprocessing or dict, optional
        The `anomaly`, its `reference` period, `detrend`, `low_pass` and `high_pass` (days), `normalise`,
        `area_weight`, `sequence` (days), `variable_weights` and `pca`.
    seed : int, optional
        For the random starts. By default 0.
    regimes : Regimes or dict, optional
        Give each day an index for each type. Unless `threshold` is None, a day has a type only while that
        index stays above it for `min_days`, and is otherwise of one more type, "No regime".
    match : Fitted or path, optional
        A classification whose numbers and names the new types take. `summary.match` has the correlations.
    others : list of data
        Further variables, classified together with the first.
    catalogue : path, address or pandas object, optional
        Each day's type, for the method `imported`.
    patterns : path, address or xarray object, optional
        Anomaly maps along any one dimension, with optional names, for the method `patterns`.
    **parameters
        The method's own, such as `k`, the number of types.

    Returns
    -------
    Fitted
        The classification, with the field that it was trained on.

    Examples
    --------
    >>> ctc.fit(maps, "kmeans", k=4, restarts=5).summary.k
    4
    >>> ctc.fit(maps, ctc.Kmeans(k=4, restarts=5), selection=ctc.Selection(months=[1, 2])).summary.days
    59
    >>> ctc.fit(maps, preset="cap", k=5).summary.k
    5
    >>> whole = {"anomaly": "none"}  # So short a record has no climate to take anomalies from.
    >>> ctc.fit(maps[:10], "patterns", patterns=fitted.composites(), preprocessing=whole).summary.k
    3
    """
    parts = {"selection": selection, "preprocessing": preprocessing, "seed": seed, "regimes": regimes}
    spec = _spec(method, parameters, preset=preset, **parts)
    file = file_among(spec.method, catalogue=catalogue, patterns=patterns)
    like = None if match is None else (match if isinstance(match, Fitted) else load(match)).classification
    field = field_of(data, others)
    if file is None:
        return Fitted(fitting.fit(field, spec, match=like), field)
    if len(found := sources(file)) > 1:
        raise InputError("ambiguous_file", f"`{spec.method.file}` names {len(found)} files. Give one.")
    with fetched(found, Limits()) as (source,):
        return Fitted(fitting.fit(field, spec, source, match=like), field)


def load(path: str | PathLike[str], data: Data | None = None, *, others: Sequence[Data] = ()) -> Fitted:
    """Open a `model.nc`, saved here or by a server.

    Parameters
    ----------
    path : path or address
        The file.
    data : data, optional
        What it was trained on, which only `evaluate` needs. It may hold further days. Another quantity,
        grid or calendar, a missing training day or other values raise `InputError`.
    others : list of data
        Its further variables, in the order of training.

    Returns
    -------
    Fitted
        Ready to type new days; and with `data`, to be evaluated.

    Examples
    --------
    >>> fitted.save("model.nc")
    >>> ctc.load("model.nc").types.equals(fitted.types)
    True
    >>> ctc.evaluate(ctc.load("model.nc", maps)).metrics.days.tolist()
    [90]
    """
    with copies.local(path) as file:
        if not file.exists():
            raise FileNotFoundError(f"No model is called {path}. Give a classification's `model.nc`.")
        with blaming(shown(path)):
            if file.is_dir():
                raise InputError("not_a_model", "It is a folder. Give the `model.nc` of a classification.")
            loaded = Fitted(model_file.load(file.resolve()))
    field = training_field(data, others)
    return loaded if field is None else with_field(loaded, field, shown(path))


def _spec(method: MethodGiven | None, parameters: dict[str, Any], **shared: object) -> ClassificationSpec:
    whole: dict[str, Any] = (
        fields_of(method) if isinstance(method, ClassificationSpec) else {"method": method}
    )
    own = whole["method"]
    own = fields_of(own) | {"name": own.name} if isinstance(own, Method) else {"name": own} if own else {}
    whole |= {name: part for name, part in shared.items() if part is not None}
    if not (method or whole.get("preset")):
        raise TypeError("Give a `method` or a `preset`.")
    return ClassificationSpec.model_validate(whole | {"method": own | parameters})


def training_field(data: Data | None, others: Sequence[Data]) -> Field | None:
    if data is None and len(others):
        raise InputError("no_dataset", "`others` are further variables. Give the main one as `data`.")
    return None if data is None else field_of(data, others)


def with_field(fitted: Fitted, field: Field, name: str) -> Fitted:
    with blaming(name):
        require_training_days(fitted.classification, field)
    return replace(fitted, field=field)
