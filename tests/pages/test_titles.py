"""What has no name is called after its method, file and region."""

import re

import pytest
from sqlalchemy import event, insert, update

from ctc_api.titles import Titles
from ctc_engine.text.titles import scope
from ctc_store.db import tables
from ctc_store.payloads import kinds
from ctc_store.payloads.projections import ProjectionRequest
from ctc_store.records import resources
from tests.pages.test_states import source, words
from tests.service import WARD

BOX = {"south": 30, "north": 60, "west": -10, "east": 30}
TRAINING = "era5_msl.nc · 30–60°N, 10°W–30°E · DJF"


@pytest.mark.parametrize(
    ("spec", "wanted"),
    [
        ({"months": [2, 12, 1]}, "DJF"),
        ({"months": [7]}, "Jul"),
        ({"months": [12, 1]}, "Dec–Jan"),
        ({"months": [7, 1]}, "Jan, Jul"),
        ({"months": list(range(1, 13))}, ""),
        ({"region": {"south": -60, "north": -20, "west": 170, "east": 200}}, "60–20°S, 170°E–160°W"),
        ({"region": {"south": 0, "north": 90, "west": 0, "east": 360}}, "0°–90°N, all longitudes"),
        ({"period": {"start": "1991-01-01", "end": "2020-12-31"}}, "1991–2020"),
        ({"period": {"start": None, "end": "2020-12-31"}}, "to 2020"),
    ],
)
def test_a_selection_in_brief(spec, wanted):
    assert scope(spec) == wanted


def test_every_kind_has_a_title_while_it_waits_and_a_list_costs_no_query_for_each(store):
    with store.database.write() as connection:

        def add(kind, request, known=None, **spec):
            draft = resources.Draft(kind, None, request(**spec).model_dump(mode="json"), {}, known)
            return resources.submit(connection, "quick", draft)

        connection.execute(insert(tables.resources), {"id": "a" * 64, "kind": "file", "name": "era5_msl.nc"})
        data = add("dataset", kinds.DatasetRequest, files=["a" * 64])
        rain = add("dataset", kinds.DatasetRequest, urls=["https://a.example/x/rain.nc"], variable="pr")
        years = add("dataset", kinds.DatasetRequest, paths=["z/1991.nc", "z/1992.nc", "z/1993.nc"], level=500)
        training = {"dataset": data, "selection": {"region": BOX, "months": [12, 1, 2]}}
        types, som = (
            add("classification", kinds.ClassificationRequest, method=method, **training)
            for method in ({"name": "kmeans", "k": 9}, {"name": "som", "rows": 3, "cols": 4})
        )
        its = {"classification": types}
        wanted = {
            data: "era5_msl.nc",
            rain: "rain.nc · pr",
            years: "1991.nc and 2 more · 500 hPa",
            types: f"k-means, 9 types · {TRAINING}",
            add("classification", kinds.ModelRequest, file="a" * 64): "Imported model · era5_msl.nc",
            add("study", kinds.StudyRequest, methods=[WARD], **training): f"Ward · {TRAINING}",
            add("evaluation", kinds.EvaluationRequest, classifications=[types, som]): (
                f"k-means, 9 types and SOM, 12 types · {TRAINING}"
            ),
            add("assignment", kinds.AssignmentRequest, its, dataset=data): "era5_msl.nc",
            add("impact", kinds.ImpactRequest, its, dataset=rain): "rain.nc by k-means, 9 types",
            add("projection", ProjectionRequest, its, datasets={"A": data, "B": years}): (
                "A and B against k-means, 9 types"
            ),
        }
        queries = []
        event.listen(connection, "before_execute", lambda *_: queries.append(1))
        titles = Titles(connection, wanted)
        assert {id: titles.by_id(id) for id in wanted} == wanted
        assert len(queries) == 2

        connection.execute(update(tables.resources).where(tables.resources.c.id == data).values(name="ERA5"))
        assert Titles(connection).by_id(types).startswith("k-means, 9 types · ERA5 · ")
        spec = resources.get(connection, "classification", types).spec | {"merge": {"a": [1], "b": [2, 3]}}
        merged = resources.submit(connection, "quick", resources.Draft("classification", None, spec, {}))
        assert Titles(connection).by_id(merged).startswith("k-means, merged into 2 groups · ERA5 · ")


def test_pages_and_reports_give_the_title_and_the_api_no_name(service, dataset):
    made = service.compute("classifications", dataset=dataset["id"], method=WARD)
    page = source(service, f"/classifications/{made['id']}")
    title = words(re.search("<h1>(.*?)</h1>", page)[1])
    assert re.fullmatch(r"Ward, \d types · .+ · .+°N, .+°[EW]", title)
    assert f"<title>{title} · ctc</title>" in page
    assert f">{title}</a>" in source(service, "/")
    assert service.get(f"classifications/{made['id']}")["name"] is None
