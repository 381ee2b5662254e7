"""What every route owes to the clients that are generated from the OpenAPI document."""

from typing import get_args

import pytest
from fastapi.routing import iter_route_contexts
from pydantic import ValidationError

from ctc_api import examples
from ctc_api.app import create_app
from ctc_client import addresses
from ctc_engine.specs.day import Flag, Reason
from ctc_store.records.resources import new_id
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_worker import drawing

pytestmark = pytest.mark.xdist_group("document")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("document"))
    prepare(settings, migrate=True)
    return create_app(settings, drawing)


@pytest.fixture(scope="module")
def document(app):
    return app.openapi()


@pytest.fixture(scope="module")
def operations(document):
    every = [operation for path in document["paths"].values() for operation in path.values()]
    by_name = {operation["operationId"]: operation for operation in every}
    assert len(by_name) == len(every)
    return by_name


def test_each_operation_answers_in_one_way_that_has_a_schema(operations):
    for name, operation in operations.items():
        for response in operation["responses"].values():
            schemas = [one.get("schema") for one in response.get("content", {}).values()]
            assert all(schemas), f"{name} needs a response model"
            assert all(schema == schemas[0] for schema in schemas), f"{name} needs `format`, or two routes"


def test_each_body_and_each_required_parameter_has_an_example(operations):
    with_json = {
        name
        for name, one in operations.items()
        if "application/json" in one.get("requestBody", {}).get("content", ())
    }
    assert with_json == set(examples.BODIES)
    for name, operation in operations.items():
        for parameter in operation.get("parameters", ()):
            assert not parameter["required"] or "example" in parameter, (name, parameter["name"])


def test_models_have_names_that_generated_code_can_take(document):
    """Where two models share a name, FastAPI puts their modules before it."""
    for name in document["components"]["schemas"]:
        assert name not in ("File", "Response", "Client", "Unset")
        assert "__" not in name


def test_flags_and_reasons_are_enums(document):
    schemas = document["components"]["schemas"]
    for name, names in ("Flag", Flag), ("Reason", Reason):
        assert schemas[name]["enum"] == list(get_args(names.__value__))
    for name, schema in schemas.items():
        if {"date", "type", "flags"} <= set(schema.get("properties", ())):
            assert schema["properties"]["flags"]["items"] == {"$ref": "#/components/schemas/Flag"}, name


def test_the_client_finds_each_kind_in_its_collection(document):
    gets = {
        methods["get"]["operationId"].removeprefix("get_"): path
        for path, methods in document["paths"].items()
        if path.endswith("/{id}")
    }
    assert {"study", "lamb_grid", "job"} <= gets.keys()
    for kind, path in gets.items():
        id = "0" * 64 if kind == "file" else new_id(kind)
        assert f"/v1/{addresses.of(id)}" == path.format(id=id)


def test_no_public_prefix_may_hide_a_page_or_a_route(app):
    firsts = {route.path.split("/")[1] for route in iter_route_contexts(app.routes)} - {""}
    assert {"v1", "forecasts"} <= firsts
    for first in firsts:
        with pytest.raises(ValidationError, match="a path of its own"):
            Settings(public_url=f"https://a.example/{first}")
