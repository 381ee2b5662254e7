"""A request's controls, from its JSON Schema. So a new method or field needs nothing here."""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from ctc_engine.specs.base import Date
from ctc_engine.specs.evaluation import SEASONS
from ctc_engine.specs.methods import METHODS
from ctc_engine.text import titles
from ctc_engine.text.months import MONTHS

Schema = dict[str, Any]
Kind = Literal[
    "text", "flag", "choice", "ticks", "files", "group", "switched", "region", "union", "list", "mapping"
]
Reading = Literal["text", "number", "integers", "numbers", "lines", "codes", "json"]

_SOURCES = {
    **dict.fromkeys(["dataset", "datasets", "other_datasets"], "dataset"),
    **dict.fromkeys(["classifications", "match"], "classification"),
}
"""The fields that hold ids, and of what. The page brings those to choose from."""
_UPLOADS = {"file", "files", *(method.file for method in METHODS.values())}
_DATE = TypeAdapter(Date).json_schema()["pattern"]
_OWN_PCA = "For this method alone. `none` gives it whole maps."
_SEPARATORS = {"lines": "One to a line.", "codes": "One to a line.", "numbers": "With spaces between."}
_LABELS = {
    "cols": "Columns",
    "k": "Types (k)",
    "lat": "Latitude",
    "lon": "Longitude",
    "pca": "Leading EOFs (pca)",
    "urls": "URLs",
}


class Option(BaseModel):
    value: Any
    label: str
    about: str | None = None


class Control(BaseModel):
    kind: Kind
    name: str = ""
    label: str = ""
    hint: str | None = None
    example: str | None = None
    default: Any = None
    required: bool = False
    nullable: bool = False
    folded: bool = False
    """Whether it waits under "More"."""
    reading: Reading | None = None
    single: bool = False
    """Whether one value stands alone, and not in a list."""
    options: list[Option] = []
    source: str | None = None
    shortcuts: list[Option] = []
    fields: list["Control"] = []
    item: "Control | None" = None
    only_with: dict[str, str] = {}
    """It shows only while these other controls have these values."""

    def but(self, **changes: Any) -> "Control":
        return self.model_copy(update=changes)


def options(values: Iterable[Any]) -> list[Option]:
    return [Option(value=value, label=str(value).replace("_", " ")) for value in values]


class Describer:
    """The `shown` fields come first, in that order. The rest are folded, unless they are required."""

    def __init__(self, shown: Collection[str]) -> None:
        self._shown = list(shown)
        self._definitions: Schema = {}

    def of(self, model: type[BaseModel]) -> Control:
        return self._group(self._definition(model)).but(hint=None)

    def _field(self, name: str, schema: Schema, required: bool) -> Control:
        forms = [self._resolved(one) for one in schema.get("anyOf") or schema.get("oneOf") or [schema]]
        given = [one for one in forms if one.get("type") != "null"]
        control, default = self._control(name, given), schema.get("default")
        nullable = len(given) < len(forms)
        # An empty object of it would already mean something.
        switched = nullable and control.fields and all(one.default is not None for one in control.fields)
        return control.but(
            kind="switched" if switched else control.kind,
            name=name,
            label=_LABELS.get(name) or name.replace("_", " ").capitalize(),
            hint=" ".join(filter(None, [schema.get("description"), control.hint])) or None,
            default=None if default == [] else default,
            required=required,
            nullable=nullable,
            folded=not (required or name in self._shown),
        )

    def _control(self, name: str, forms: list[Schema]) -> Control:
        first, is_list = forms[0], any(one.get("type") == "array" for one in forms)
        if name in _UPLOADS:
            return Control(kind="files", single=not is_list)
        if source := _SOURCES.get(name):
            choice = Control(kind="choice", source=source, label=source.capitalize())
            return Control(kind="list", item=choice) if is_list else choice
        if name == "months":
            months = [Option(value=number, label=name) for number, name in enumerate(MONTHS, 1)]
            seasons = [
                Option(value=[3 * at or 12, 3 * at + 1, 3 * at + 2], label=season)
                for at, season in enumerate(SEASONS)
            ]
            return Control(
                kind="ticks", options=months, shortcuts=seasons, hint="With none ticked, all count."
            )
        if first.get("title") == "StudyMethod":
            return self._study_method(first)
        if all("const" in one.get("properties", {}).get("name", {}) for one in forms):
            return Control(kind="union", fields=[self._variant(one) for one in forms])
        if "properties" in first:
            return self._group(first)
        if all("enum" in one or "const" in one for one in forms):
            return Control(
                kind="choice", options=options(v for one in forms for v in one.get("enum") or [one["const"]])
            )
        if first.get("type") == "boolean":
            return Control(kind="flag")
        if "$ref" in first.get("items", {}):
            return Control(
                kind="list", item=self._field(name.removesuffix("s"), first["items"], required=True)
            )
        return _text(forms)

    def _group(self, schema: Schema, may_fold_all: bool = False) -> Control:
        required = schema.get("required", ())
        fields = [self._field(name, one, name in required) for name, one in schema["properties"].items()]
        fields.sort(
            key=lambda one: self._shown.index(one.name) if one.name in self._shown else len(self._shown)
        )
        if all(one.folded for one in fields) and not may_fold_all:
            fields = [one.but(folded=False) for one in fields]
        if schema["title"] == "Region":
            hint = "Drag on the map, or give the edges in degrees; south and west of zero are negative."
            return Control(kind="region", fields=fields, hint=f"{hint} With none, all of the data counts.")
        return Control(kind="group", fields=fields, hint=schema.get("description"))

    def _variant(self, schema: Schema, beside: Schema | None = None) -> Control:
        fields = schema["properties"] | (beside or {})
        name = fields.pop("name")["const"]
        group = self._group(schema | {"properties": fields}, may_fold_all=True)
        return group.but(name=name, label=titles.method(name))

    def _study_method(self, schema: Schema) -> Control:
        """Any method that needs no file, with a study's own fields. Its sizes may be lists."""
        methods = [self._definition(method) for method in METHODS.values() if not method.file]
        variants = []
        for method in methods:
            own, beside = method["properties"], dict(schema["properties"])
            for name in "name", "lattices", "k", "rows", "cols":
                several = beside.pop(name)
                if "maximum" in own.get(name, {}):
                    beside[name] = several | {"description": "One number, or several with commas between."}
            variant = self._variant(method, beside)
            folded = [
                one.but(folded=True, hint=_OWN_PCA) if one.name == "pca" else one for one in variant.fields
            ]
            variants.append(variant.but(fields=folded))
        return Control(kind="union", fields=variants)

    def _definition(self, model: type[BaseModel]) -> Schema:
        schema = model.model_json_schema()
        self._definitions |= schema.get("$defs", {})
        return schema

    def _resolved(self, schema: Schema) -> Schema:
        return self._definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _text(forms: list[Schema]) -> Control:
    """Typed values: one, several on a line, one to a line, or as a last resort JSON."""
    lists = [one for one in forms if one.get("type") == "array"]
    items = [one.get("items") or one["prefixItems"][0] for one in lists] or forms
    types = {form.get("type") for item in items for form in item.get("anyOf", [item])}
    reading: Reading
    if not types <= {"string", "integer", "number"}:
        reading = "json"
    elif not lists:
        reading = "text" if types == {"string"} else "number"
    elif "string" in types:
        reading = "lines" if types == {"string"} else "codes"
    else:
        reading = "integers" if types == {"integer"} else "numbers"
    example = "YYYY-MM-DD" if items[0].get("pattern") == _DATE else None
    hint = _SEPARATORS.get(reading)
    return Control(
        kind="text", reading=reading, single=0 < len(lists) < len(forms), example=example, hint=hint
    )
