from contextlib import closing

from ctc_api.figures import subjects
from ctc_store.settings import Settings
from ctc_store.store import Store
from tests.service import WARD


def test_a_classifications_report_is_of_its_newest_evaluation(service, dataset):
    id = service.compute("classifications", dataset=dataset["id"], method=WARD)["id"]
    settings = Settings(data_dir=service.data, database_url=service.env.get("CTC_DATABASE_URL"))
    with closing(Store(settings)) as store:

        def reported():
            return subjects.of_classification(store, id, "html").evaluation

        assert reported() is None
        older, newer = (service.compute("evaluations", classifications=[id])["id"] for _ in range(2))
        assert reported() == newer
        service.http.delete(f"evaluations/{newer}").raise_for_status()
        assert reported() == older
