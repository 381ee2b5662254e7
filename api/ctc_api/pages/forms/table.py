"""Each form: its request, its words, and the few fields that it shows otherwise than their spec would."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from ctc_api.pages.forms.controls import Control, Describer, Option
from ctc_engine.specs.methods import METHODS
from ctc_engine.specs.presets import PRESETS
from ctc_engine.specs.recipes import RECIPES
from ctc_engine.text import titles
from ctc_store.errors import NotFound
from ctc_store.payloads import kinds
from ctc_store.payloads.merges import MergeRequest
from ctc_store.payloads.projections import ProjectionRequest

Changes = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Form:
    title: str
    lead: str
    button: str
    request: type[BaseModel]
    makes: str
    path: str
    """Where it is posted. `{id}` is the classification that it belongs to."""
    shown: tuple[str, ...]
    changes: Changes = field(default_factory=dict)
    """By the name of a field of the request itself."""
    start: Mapping[str, Any] = field(default_factory=dict)
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The fields that each sets."""

    @property
    def needs_classification(self) -> bool:
        return "{id}" in self.path

    @cached_property
    def control(self) -> Control:
        whole = Describer(self.shown).of(self.request)
        changes = _EVERYWHERE | dict(self.changes)
        return whole.but(fields=[one.but(**changes.get(one.name, {})) for one in whole.fields])


def _presets(descriptions: Mapping[str, str], none: str) -> dict[str, Any]:
    options = [
        Option(value=name, label=titles.preset(name), about=about) for name, about in descriptions.items()
    ]
    return {"options": options, "example": none, "hint": None}


def _named(label: str, key: str, value: Control, hint: str) -> dict[str, Any]:
    """Rows of a name and what it stands for."""
    name = Control(kind="text", name="key", label=key, reading="text")
    row = Control(kind="group", label=label, fields=[name, value.but(name="value")])
    return {"kind": "mapping", "item": row, "hint": hint, "label": f"{label}s"}


_EVERYWHERE: dict[str, Mapping[str, Any]] = {
    "name": {"hint": "Optional."},
    "files": {"hint": "NetCDF, GRIB or a zip of them, as they were downloaded."},
    "dataset": {"hint": None},
    "paths": {"hint": "In place of files: patterns in the server's CTC_IMPORT_DIR, one to a line."},
    "urls": {"hint": "In place of files: addresses under the server's CTC_URL_PREFIXES, one to a line."},
}
_FITTING = (
    "dataset",
    "preset",
    "method",
    "methods",
    "k",
    "catalogue",
    "patterns",
    "selection",
    "region",
    "months",
)
_FITTED = "period", "preprocessing", "anomaly", "area_weight", "pca", "surface", "name"
_RUNS = Control(
    kind="list", label="Runs", required=True, item=Control(kind="choice", source="dataset", label="Dataset")
)
_TYPES = Control(kind="ticks", label="Types", source="type")

FORMS = {
    "dataset": Form(
        "Add a dataset",
        "Files become one map a day. You will see what was read.",
        "Read the files",
        kinds.DatasetRequest,
        "dataset",
        "datasets",
        ("files", "name"),
        {
            "files": {
                "hint": "Pressure or height to classify, or weather such as rain to relate to the types. "
                "NetCDF, GRIB or a zip of them, or a table of stations. Give one record's files together."
            }
        },
    ),
    "classification": Form(
        "New classification",
        "Sort the days of a dataset into types.",
        "Classify",
        kinds.ClassificationRequest,
        "classification",
        "classifications",
        _FITTING + _FITTED,
        {
            "preset": _presets({name: one.description for name, one in RECIPES.items()}, "None"),
            "method": {"required": True},
            **{
                method.file: {"only_with": {"method": name}, "hint": None, "required": True}
                for name, method in METHODS.items()
                if method.file
            },
        },
        {"method": {"name": "kmeans", "k": 9}},
        {name: one.spec for name, one in RECIPES.items()},
    ),
    "study": Form(
        "New study",
        "Fit several methods to the same days, and rank them.",
        "Run the study",
        kinds.StudyRequest,
        "study",
        "studies",
        _FITTING + _FITTED,
        {
            "preset": _presets(
                {name: one["description"] for name, one in PRESETS.items()}, "Your own methods"
            ),
            "methods": {"only_with": {"preset": ""}},
        },
        {"methods": [{"name": "kmeans", "k": 9}, {"name": "ward", "k": 9}]},
        {name: {part: one[part] for part in ("preprocessing", "stability")} for name, one in PRESETS.items()},
    ),
    "evaluation": Form(
        "Compare classifications",
        "Score classifications that exist, and rank them.",
        "Evaluate",
        kinds.EvaluationRequest,
        "evaluation",
        "evaluations",
        ("classifications", "surface", "name"),
    ),
    "model": Form(
        "Import a model",
        "A classification that was made elsewhere, with its training days and names.",
        "Import",
        kinds.ModelRequest,
        "classification",
        "models",
        ("file", "name"),
        {"file": {"hint": "A `model.nc` from ctc."}},
    ),
    "days": Form(
        "Add new days",
        "Analyses are typed by the rule of the training days.",
        "Type the days",
        kinds.AssignmentRequest,
        "assignment",
        "classifications/{id}/assignments",
        ("files", "publish"),
        {
            "dataset": {"hint": "In place of files."},
            "publish": {
                "hint": None,
                "example": "No: only show me their types",
                "options": [
                    Option(value="provisional", label="As provisional", about="Later days may replace them."),
                    Option(
                        value="final",
                        label="As final",
                        about="Only other final days may replace them. "
                        "Days that their producer calls preliminary stay provisional.",
                    ),
                ],
            },
        },
    ),
    "forecast": Form(
        "Add a forecast",
        "Each member of a run is typed, and everybody who reads this classification sees the result.",
        "Type the forecast",
        kinds.ForecastRequest,
        "forecast",
        "classifications/{id}/forecasts",
        ("files", "system"),
    ),
    "impact": Form(
        "Add surface weather",
        "See what rain, temperature or anything else each type brings.",
        "Find the impacts",
        kinds.ImpactRequest,
        "impact",
        "classifications/{id}/impacts",
        ("dataset", "months", "event", "name"),
    ),
    "projection": Form(
        "Add climate models",
        "Hold models against the training days, and see how their types change.",
        "Compare the models",
        ProjectionRequest,
        "projection",
        "classifications/{id}/projections",
        ("datasets", "periods", "own_reference", "name"),
        {
            "datasets": _named(
                "Model", "Label", _RUNS, "Give a model's historical run and its scenario together."
            ),
            "periods": {
                "hint": "For a change, add two: a past one, and then one of the scenario. "
                "With none, you get the bias alone."
            },
        },
    ),
    "merge": Form(
        "Merge types",
        "Groups of these types become a new classification. This one stays as it is.",
        "Merge",
        MergeRequest,
        "classification",
        "classifications/{id}/merges",
        ("merge", "name"),
        {
            "merge": _named(
                "Group", "Name of the group", _TYPES, "A type that is in no group stays one of its own."
            )
        },
    ),
    "lamb_grid": Form(
        "Lamb types at every point",
        "Jenkinson and Collison's rule, with each grid point in turn as its centre.",
        "Type the grid",
        kinds.LambGridRequest,
        "lamb_grid",
        "lamb_grids",
        ("dataset", "k", "unclassified_below", "region", "months", "period", "name"),
    ),
}


def find(name: str, classification: str | None) -> Form:
    form = FORMS.get(name)
    if not form or form.needs_classification != bool(classification):
        raise NotFound("form", name)
    return form


def that_made(kind: str, spec: Mapping[str, Any]) -> str | None:
    """Of a kind's forms, the last whose required fields the stored spec has."""
    for name, form in reversed(FORMS.items()):
        required = (one.name for one in form.control.fields if one.required and not one.only_with)
        if form.makes == kind and all(field in spec for field in required):
            return name
    return None
