"""What all the pages of a classification share: finding it, reading a form, and showing a refusal."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypeVar

from fastapi import Request
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import Visit
from ctc_api.pages.today import present
from ctc_api.schemas.classifications import Classification
from ctc_api.schemas.text import described
from ctc_engine.errors import InputError
from ctc_store.errors import NotFound
from ctc_store.files.volume import Volume
from ctc_store.payloads.forms import WORD_PATTERN
from ctc_store.records import aliases, resources

Choices = TypeVar("Choices", bound=BaseModel)
Shown = Iterator[tuple[str, Any]]
SystemName = Annotated[str, Field(pattern=WORD_PATTERN)]


class OfSystem(BaseModel):
    system: SystemName | None = None


@dataclass(frozen=True)
class Section(Question):
    """Its figures go by id, so that they match its words even if the alias moves."""

    visit: Visit
    reference: str
    query: tuple[tuple[str, str], ...]
    template: ClassVar[str]

    @classmethod
    def of(cls, request: Request, reference: str, **path: str) -> Self:
        """A form sends its empty fields too, and they choose nothing."""
        given = {name: text.strip() for name, text in request.query_params.items() if text.strip()}
        return cls(Visit.of(request), reference, tuple((given | path).items()))

    def weigh(self, connection: Connection, id: str) -> int:
        return weights.RUN

    @abstractmethod
    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        """The template's values. If a choice is refused, it gets those before that, and the `refusal`."""

    def chosen(self, choices: type[Choices], **more: Any) -> Choices:
        given = {name: text for name, text in self.query if name in choices.model_fields}
        try:
            return choices.model_validate(given | more)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError("invalid_request", described(fault["loc"], fault)) from None

    def estimate(self, connection: Connection) -> Estimate:
        id = aliases.resolve(connection, self.reference)
        return Estimate(weights.of_resource(connection, id) + self.weigh(connection, id))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, "classification", aliases.resolve(connection, self.reference))
        classification = Classification.of(row, files_gone=volume.has_lost(row))
        if row.status != "successful":
            return unfinished.page(self.visit, connection, classification, "classification")
        shown: dict[str, Any] = {"refusal": None}
        try:
            for name, value in self.show(connection, volume, row):
                shown[name] = value
        except NotFound:
            raise
        except InputError as refusal:
            shown["refusal"] = refusal.detail
        return self.visit.render(
            self.template,
            resource=classification,
            reference=self.reference,
            edition=row.edition,
            query=dict(self.query),
            present=present(connection, row),
            **shown,
        )
