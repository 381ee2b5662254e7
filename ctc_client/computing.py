"""The requests that start a job."""

import secrets
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from ctc_client import addresses, sources
from ctc_client.addresses import Reference, Resource, id_of
from ctc_client.errors import ServiceError
from ctc_client.resources import Resources
from ctc_client.sources import Data, Item

_OF_THE_REQUEST = "name", "preset", "regimes", "selection", "preprocessing", "seed", "wait", "idempotency_key"


class Computing(Resources):
    """Each call gives its resource once the job has succeeded, or with `wait=False` once it is accepted.

    Further keywords are the fields of its HTTP request. With an `idempotency_key`, a call that is repeated,
    even by another process, finds the first one's resource.
    """

    def submit(
        self, path: str, /, *, wait: bool = True, idempotency_key: str | None = None, **fields: Any
    ) -> Resource:
        """Post any job, as in `submit("datasets", paths=["era5/*.nc"])`."""
        return self._post(path, fields, wait, idempotency_key)

    def create_dataset(self, data: Data | None = None, **fields: Any) -> Resource:
        """Upload and read files, patterns, addresses, xarray or pandas. Its `report` says what was read.

        In place of `data`, give uploaded `files`, `paths` in the server's import folder, or `urls` for the
        server to fetch. The address of a Zarr store is always sent so.
        """
        if data is not None and all(map(sources.is_pandas, sources.items(data))):
            # The reader would otherwise have to ask whether 1.234 is a thousand and more.
            fields["table"] = {"decimal": "."} | {
                k: v for k, v in dict(fields.get("table") or {}).items() if v is not None
            }
        return self.submit("datasets", **self._files(data), **fields)

    def classify(
        self,
        dataset: Reference,
        method: str | None = None,
        *,
        others: Sequence[Reference] = (),
        catalogue: Item | None = None,
        patterns: Item | None = None,
        match: Reference | None = None,
        **parameters: Any,
    ) -> Resource:
        """Fit a method, as in `classify(dataset, "kmeans", k=9, selection={"months": [12, 1, 2]})`.

        `name`, `preset`, `selection`, `preprocessing`, `regimes` and `seed` are the spec's, and other
        keywords the method's. `others` are datasets of further variables. The method `imported` takes its
        types from `catalogue`, and `patterns` its maps from `patterns`. Either is uploaded. The types take
        the numbers and names of the classification or alias in `match`.
        """
        fields = {name: parameters.pop(name) for name in _OF_THE_REQUEST if name in parameters}
        fields |= _variables(dataset, others) | {"method": ({"name": method} if method else {}) | parameters}
        fields |= {"match": id_of(match)} if match else {}
        files = {"catalogue": catalogue, "patterns": patterns}
        fields |= {name: self.upload(file) for name, file in files.items() if file is not None}
        return self.submit("classifications", **fields)

    def import_model(self, path: str | PathLike[str], **fields: Any) -> Resource:
        """Make a classification of a `model.nc`."""
        return self.submit("models", file=self.upload(path), **fields)

    def merge(
        self, classification: Reference, groups: Mapping[str, Sequence[int | str]], **fields: Any
    ) -> Resource:
        """Make a classification of named groups of types, as in `merge(found, {"Westerly": [1, 4]})`."""
        return self.submit(addresses.under(classification, "merges"), merge=groups, **fields)

    def evaluate(
        self,
        classifications: Reference | Sequence[Reference],
        *,
        surface: Reference | Sequence[Reference] = (),
        **fields: Any,
    ) -> Resource:
        """Score classifications, and compare each pair. `table` reads the results.

        Each `surface` is a dataset that the types should separate, or `{"dataset":, "region":, "by":}`.
        """
        ids = list(map(id_of, _several(classifications)))
        return self.submit("evaluations", classifications=ids, surface=_surfaces(surface), **fields)

    def run_study(
        self,
        dataset: Reference,
        *,
        others: Sequence[Reference] = (),
        surface: Reference | Sequence[Reference] = (),
        **fields: Any,
    ) -> Resource:
        """Fit and evaluate a `preset`, or a list of `methods`."""
        return self.submit("studies", **_variables(dataset, others), surface=_surfaces(surface), **fields)

    def assign(self, classification: Reference, data: Data | None = None, **fields: Any) -> Resource:
        """Type new days, which `days` reads. With `publish="final"` or `"provisional"`, add them for good.

        In place of `data`, give `files`, `paths`, `urls`, or a `dataset` and any `other_datasets`.
        """
        if "dataset" in fields:
            fields |= _variables(fields["dataset"], fields.get("other_datasets", ()))
        return self.submit(addresses.under(classification, "assignments"), **self._files(data), **fields)

    def forecast(
        self,
        classification: Reference,
        data: Data | None = None,
        *,
        model_climatology: Data | dict[str, list[str]] | None = None,
        **fields: Any,
    ) -> Resource:
        """Post forecast runs of a `system`, which `runs` reads. They fill the catalogue's days ahead.

        `model_climatology` is past runs of that model: data, or a dict of `files`, `paths` or `urls`.
        """
        if model_climatology is not None:
            past = model_climatology
            fields["model_climatology"] = past if isinstance(past, dict) else self._files(past)
        return self.submit(addresses.under(classification, "forecasts"), **self._files(data), **fields)

    def keep_reforecasts(
        self, classification: Reference, data: Data | None = None, **fields: Any
    ) -> Resource:
        """Send ten years or more of a `system`'s past runs, once. They correct all its later runs."""
        return self.submit(addresses.under(classification, "reforecasts"), **self._files(data), **fields)

    def create_composite(self, classification: Reference, dataset: Reference, **fields: Any) -> Resource:
        """Average another gridded dataset by type. `composites` reads the maps."""
        return self.submit(addresses.under(classification, "composites"), dataset=id_of(dataset), **fields)

    def create_impact(self, classification: Reference, dataset: Reference, **fields: Any) -> Resource:
        """Find what weather the types bring. Its `findings` say so in words, and `impact` reads its tables.

        The fields are `region`, `by`, `event`, `lag`, `months` and `periods`.
        """
        return self.submit(addresses.under(classification, "impacts"), dataset=id_of(dataset), **fields)

    def create_lamb_grid(self, dataset: Reference, **fields: Any) -> Resource:
        """Find the Lamb types at every point of a dataset. `lamb_grid` reads them.

        The fields are `k`, `unclassified_below`, `region`, `period` and `months`.
        """
        return self.submit("lamb_grids", dataset=id_of(dataset), **fields)

    def push(
        self,
        classification: Reference,
        data: Data,
        kind: Literal["final", "provisional", "forecast"],
        /,
        **fields: Any,
    ) -> Resource:
        """Publish days or runs, and wait. Then delete the request and its uploads; what it published stays.

        This is `ctc push`, for a daily feed that must not fill the server's disk. A failed request is kept.
        Of days, `["published"]["refused"]` counts those on which the catalogue kept its own.
        """
        self.request("GET", addresses.under(classification))  # A wrong name or key fails before any upload.
        path = addresses.under(classification, "forecasts" if kind == "forecast" else "assignments")
        fields |= {} if kind == "forecast" else {"publish": kind}
        holder = secrets.token_hex(8)
        try:
            done = self._post(path, fields | self._files(data, holder))
        except ServiceError as error:
            if error.code != "unknown_input":
                raise
            # Someone deleted the same bytes just after they were sent.
            done = self._post(path, fields | self._files(data, holder))
        self._free(done)
        for file in done["spec"]["files"] or ():
            self._free(file, holder)
        return done

    def _post(self, path: str, fields: dict[str, Any], wait: bool = True, key: str | None = None) -> Resource:
        with self.within(self.timeout):
            posted = self.request("POST", path, fields, idempotency_key=key, wait=self._hold() if wait else 0)
            return self._finished(posted) if wait else posted

    def _files(self, data: Data | None, holder: str | None = None) -> dict[str, Any]:
        if data is None:
            return {}
        if urls := sources.stores(items := sources.items(data)):
            return {"urls": urls}
        return {"files": [self.upload(item, holder=holder) for item in items]}

    def _free(self, resource: Reference, holder: str | None = None) -> None:
        """Delete it, unless something else uses it or has deleted it."""
        try:
            self.delete(resource, holder=holder)
        except ServiceError as error:
            if error.code not in ("in_use", "not_found"):
                raise


def _several(given: Reference | Sequence[Reference]) -> Sequence[Reference]:
    return [given] if isinstance(given, str | Mapping) else given


def _variables(dataset: Reference, others: Sequence[Reference]) -> dict[str, Any]:
    return {"dataset": id_of(dataset), "other_datasets": list(map(id_of, _several(others)))}


def _surfaces(given: Reference | Sequence[Reference]) -> list[dict[str, Any]]:
    specs = ({"dataset": one} if isinstance(one, str) or "id" in one else one for one in _several(given))
    return [{**spec, "dataset": id_of(spec.get("dataset", ""))} for spec in specs]
