"""A projection's payload, and that of the job which reads each of its models."""

from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, model_validator

from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.projection import MAX_MODELS, ProjectionSpec
from ctc_store.payloads.forms import Id, Name
from ctc_store.payloads.parts import Named, ToType


class ModelFiles(ToType):
    """One model's runs, of which only the classification's variables and points are read."""

    member: Annotated[int | None, DatasetSpec.model_fields["member"]] = None


def _form(given: Any) -> str:
    """So that a fault is told of the form that was meant, and not of each."""
    return "id" if isinstance(given, str) else "list" if isinstance(given, list) else "object"


_Ids = Annotated[list[Id], Field(min_length=1, max_length=MAX_MODELS), Tag("list")]
Runs = Annotated[Annotated[Id, Tag("id")] | _Ids | Annotated[ModelFiles, Tag("object")], Discriminator(_form)]
_Labelled = Annotated[dict[Name, Runs], Field(min_length=1, max_length=MAX_MODELS), Tag("object")]
_EITHER = Discriminator(
    _form, custom_error_type="models", custom_error_message="give an object by label, or a list of ids"
)


class ProjectionRequest(ProjectionSpec, Named):
    datasets: Annotated[_Labelled | _Ids, _EITHER] = Field(
        description="By label, each model's or member's runs: a dataset's id; a list of them, such as its "
        "historical run and a scenario; or `files`, `paths` or `urls` with the fields for reading them. "
        "A plain list of ids is one model for each, labelled by the dataset's name."
    )

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for ids in self.datasets.values() if isinstance(self.datasets, dict) else [self.datasets]:
            if isinstance(ids, list) and len(set(ids)) < len(ids):
                raise ValueError("name each dataset once in a list")
        return self


class SimulationRequest(ProjectionSpec, Named):
    """Its name is the model's label."""

    runs: list[Id] | ModelFiles
