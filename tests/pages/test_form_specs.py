"""The forms follow the specs, and the commands that they show do what their requests do."""

import html
import re
from typing import Annotated, Literal

import pandas as pd
import pytest
from pydantic import Field

from ctc_api.pages.forms.controls import Describer
from ctc_api.pages.forms.table import FORMS
from ctc_engine.specs.base import Spec
from ctc_engine.specs.methods import Method, Ward
from tests.operation import WEATHER, content, dated, fit


def test_a_new_method_brings_its_own_controls():
    class Novel(Method):
        """Not yet invented."""

        name: Literal["novel"] = "novel"
        k: int
        metric: Literal["l1", "l2"] = Field("l2", description="How far apart.")
        strict: bool = True

    class Request(Spec):
        method: Annotated[Ward | Novel, Field(discriminator="name")]

    (method,) = Describer([]).of(Request).fields
    novel = method.fields[1]
    assert (novel.label, novel.hint) == ("Novel", "Not yet invented.")
    assert [(one.name, one.kind, one.default, one.folded) for one in novel.fields] == [
        ("k", "text", None, False),
        ("metric", "choice", "l2", True),
        ("strict", "flag", True, True),
    ]


@pytest.mark.parametrize("form", FORMS.values(), ids=list(FORMS))
def test_a_form_has_each_field_of_its_request_and_changes_none_that_it_lacks(form):
    names = {one.name for one in form.control.fields}
    assert names == form.request.model_fields.keys() >= form.changes.keys()


def command(service, form, body, **query):
    check = service.http.post(f"{service.url}/forms/{form}/check", json=body, params=query).json()
    assert check["faults"] == []
    first = html.unescape(re.search("<code>(.*?)</code>", check["equivalents"], re.DOTALL)[1])
    return first if first.startswith("ctc ") else None


def stored(service, name, maps, **reading):
    (service.folder / name).write_bytes(held := content(maps))
    return service.compute("datasets", files=[service.upload(held, name)], **reading)["id"]


@pytest.mark.only("deployed")
def test_a_studys_command_scores_as_its_request_does(service):
    main = stored(service, "-main $HOME.nc", WEATHER[:390], variable="msl")
    other = stored(service, "other one.nc", WEATHER[:391].assign_coords(lon=WEATHER.lon + 5))
    box = {"south": 40, "north": 50, "west": -10, "east": 5}
    body = {"dataset": main, "other_datasets": [other], "surface": [{"dataset": other, "region": box}]}
    body |= {"methods": [{"name": "ward", "k": [3, 4]}], "selection": {"months": [1, 2, 3]}, "seed": 4}
    done = service.run(["sh", "-ec", command(service, "study", body) + " --no-report"])
    assert done.returncode == 0, done.stderr
    evaluation = service.compute("studies", **body)["evaluation"]
    for table in "metrics", "separability":
        served = pd.read_csv(f"{service.url}/v1/evaluations/{evaluation}.csv?table={table}")
        local = pd.read_csv(service.folder / f"results/{table}.csv")
        pd.testing.assert_frame_equal(served.select_dtypes("number"), local.select_dtypes("number"))


@pytest.mark.only("deployed")
def test_new_days_command_publishes_and_none_is_shown_that_would_do_something_else(service, dataset):
    id = fit(service)
    (service.folder / "new days.nc").write_bytes(held := content(dated(WEATHER[:2], "2002-02-01")))
    body = {"files": [service.upload(held, "new days.nc")], "period": {"end": "2002-02-01"}}
    assert command(service, "days", body, classification=id) is None
    pushing = command(service, "days", body | {"publish": "provisional"}, classification=id)
    service.run(["sh", "-ec", pushing]).check_returncode()
    latest = service.get(f"classifications/{id}/catalogue/latest")
    assert (latest["date"], latest["status"]) == ("2002-02-01", "provisional")
