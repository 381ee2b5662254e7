"""The methods on offer, from the engine's registry."""

from fastapi import APIRouter

from ctc_api.schemas.methods import ClassificationPreset, MethodInfo, Methods, PresetInfo
from ctc_engine.specs.methods import METHODS
from ctc_engine.specs.presets import PRESETS
from ctc_engine.specs.recipes import RECIPES

router = APIRouter(tags=["methods"])


@router.get("/methods")
def list_methods() -> Methods:
    """Each method's parameters, as JSON Schema, and the presets of studies and of classifications."""
    schemas = {name: spec.model_json_schema() for name, spec in METHODS.items()}
    return Methods(
        methods=[
            MethodInfo(name=name, description=schema["description"], parameters=schema)
            for name, schema in schemas.items()
        ],
        presets=[PresetInfo(name=name, **preset) for name, preset in PRESETS.items()],
        classification_presets=[
            ClassificationPreset(name=name, **one._asdict()) for name, one in RECIPES.items()
        ],
    )
