import pytest

from tests.operation import WEATHER, fit, publish
from tests.service import Service, refusal


@pytest.mark.only("deployed")
def test_a_model_moves_to_another_server_with_its_days_and_names(service, tmp_path):
    with Service(tmp_path, ["ctc", "serve"], training_slots=0) as other:
        id = fit(service)
        service.http.patch(f"classifications/{id}/types/2", json={"name": "Ridge"}).raise_for_status()
        model = service.http.get(f"classifications/{id}/model.nc").content
        imported = other.compute("models", file=other.upload(model), name="Moved")
        assert imported["spec"]["method"] == service.get(f"classifications/{id}")["spec"]["method"]
        publish(service, id, WEATHER[365:])
        publish(other, imported["id"], WEATHER[365:])
        for ending, key in ("catalogue", "days"), ("types", "types"):
            moved = other.get(f"classifications/{imported['id']}/{ending}")[key]
            assert moved == service.get(f"classifications/{id}/{ending}")[key]
        assert "Ridge" in other.http.get(f"classifications/{imported['id']}/plots/frequency.svg").text
        refusal(other.http.post("evaluations", json={"classifications": [imported["id"]]}), 422, "no_dataset")
        composites = other.http.get(f"classifications/{imported['id']}/composites.nc").raise_for_status()
        refused = other.submit("models", 60, file=other.upload(composites.content))
        assert refused["error"]["code"] == "not_a_model"
