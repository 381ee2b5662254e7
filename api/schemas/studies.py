"""A study, and the request for one."""

import re
from typing import Self

from pydantic import model_validator

from api.schemas.answers import Computed
from api.schemas.evaluations import Rankings, WithSurfaces
from api.schemas.requests import Training
from api.schemas.text import PRINTABLE
from ctc_engine.specs.study import StudySpec
from ctc_store.results import Provenance


class StudyRequest(StudySpec, Training, WithSurfaces):
    @model_validator(mode="after")
    def _labels_are_names(self) -> Self:
        if any(method.label and not re.fullmatch(PRINTABLE, method.label) for method in self.methods or ()):
            raise ValueError("a label may hold no control characters")
        return self


class Study(Computed):
    classifications: list[str]
    evaluation: str
    spec: StudyRequest
    rankings: Rankings | None = None
    provenance: Provenance | None = None
