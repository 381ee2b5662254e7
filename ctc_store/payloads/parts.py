"""The parts that several requests share."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from ctc_engine.specs.address import Address, admitted
from ctc_engine.specs.base import Period, Spec
from ctc_engine.specs.classification import MAX_VARIABLES
from ctc_engine.specs.dataset import Accumulation, DatasetSpec, KnownQuantity
from ctc_store.payloads.forms import Glob, Id, Name, Url
from ctc_store.records.resources import datasets_of


class Named(Spec):
    name: Name | None = Field(None, description="A label for people.")


class Sources(Spec):
    files: list[Id] | None = Field(None, min_length=1, max_length=10_000, description="Ids of uploads.")
    paths: list[Glob] | None = Field(
        None, min_length=1, max_length=1000, description="Globs in CTC_IMPORT_DIR."
    )
    urls: list[Url] | None = Field(
        None, min_length=1, max_length=1000, description="Files or Zarr stores under CTC_URL_PREFIXES."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.files, self.paths, self.urls].count(None) != 2:
            raise ValueError("give one of `files`, `paths` and `urls`")
        return self

    @property
    def uploads(self) -> dict[str, str]:
        return dict.fromkeys(self.files or [], "file")

    def addresses(self, prefixes: Sequence[Address]) -> list[Address]:
        """Any that lies under none of these is refused."""
        return [admitted(url, prefixes) for url in dict.fromkeys(self.urls or [])]


class Variables(Spec):
    dataset: Id | None = Field(None, description="A dataset's id. It may still be being read.")
    other_datasets: list[Id] = Field(
        [], max_length=MAX_VARIABLES - 1, description="Further variables, classified together with it."
    )

    @model_validator(mode="after")
    def _distinct_datasets(self) -> Self:
        if self.other_datasets and len(self.datasets) != 1 + len(self.other_datasets):
            raise ValueError("`other_datasets` goes with `dataset`, and each dataset is named once")
        return self

    @property
    def datasets(self) -> dict[str, str]:
        return dict.fromkeys(datasets_of(dict(self)), "dataset")


class Training(Variables):
    dataset: Id = Field(description="A dataset's id. It may still be being read.")


class ToType(Sources):
    """The classification says which quantity and which points to read."""

    variable: Annotated[str | None, DatasetSpec.model_fields["variable"]] = None
    quantity: Annotated[KnownQuantity | None, DatasetSpec.model_fields["quantity"]] = None
    level: Annotated[float | None, DatasetSpec.model_fields["level"]] = None
    units: Annotated[str | None, DatasetSpec.model_fields["units"]] = None
    accumulation: Annotated[Accumulation | None, DatasetSpec.model_fields["accumulation"]] = None
    period: Period | None = None


class NewData(ToType, Named):
    pass
