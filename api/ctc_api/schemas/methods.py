"""The methods and presets on offer."""

from typing import Any

from pydantic import BaseModel, Field

from ctc_engine.specs.evaluation import StabilitySpec


class MethodInfo(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any] = Field(description="A JSON Schema.")


class PresetInfo(BaseModel):
    name: str
    description: str
    preprocessing: dict[str, Any]
    stability: StabilitySpec | None
    methods: list[dict[str, Any]] = Field(description="As a study's `methods` would give them.")
    featured: tuple[str, str] = Field(description="The labels of the pair that figures show by default.")


class ClassificationPreset(BaseModel):
    name: str
    description: str
    spec: dict[str, Any] = Field(description="The fields that it sets, unless the request does.")


class Methods(BaseModel):
    methods: list[MethodInfo]
    presets: list[PresetInfo]
    classification_presets: list[ClassificationPreset]
