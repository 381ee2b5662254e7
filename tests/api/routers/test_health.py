"""Probes, metrics and logs."""

import json

from prometheus_client.parser import text_string_to_metric_families

from tests.servers import eventually, free_port, private_postgres
from tests.service import WARD, Service, refusal


def metrics(service):
    families = text_string_to_metric_families(service.http.get(f"{service.url}/metrics").text)
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_count_what_the_workers_did(service, dataset, classification, endless):
    before = metrics(service)
    service.submit("datasets", 60, files=[service.upload(b"not a field")])
    failed = service.get("jobs", status="failed")["items"][0]
    service.working_on(endless)
    waiting = service.submit("classifications", dataset=dataset["id"], method=WARD)
    now = metrics(service)
    service.http.delete(f"classifications/{waiting['id']}").raise_for_status()

    failures = "ctc_job_failures", failed["error"]["code"], "dataset"
    assert now[failures] == before.get(failures, 0) + 1
    assert (now["ctc_queue_depth", "training"], now["ctc_queue_depth", "quick"]) == (1, 0)
    assert now["ctc_running_jobs", "training"] == now["ctc_worker_slots", "training"] == 1
    oldest = "ctc_oldest_waiting_job_seconds"
    assert now[oldest, "training"] > now[oldest, "quick"] == 0
    assert 0 < now["ctc_job_mean_seconds", "classification"] <= now["ctc_job_max_seconds", "classification"]


def test_a_whole_service_is_ready(service):
    whole = {"status": "ok", "database": "ok", "broker": "ok", "workers": {"training": 1, "quick": 1}}
    eventually(lambda: service.get(f"{service.url}/readyz") == whole)


def test_the_log_leads_from_a_request_to_its_job(idle):
    response = idle.http.post("datasets", json={"files": [idle.upload(b"a")]})
    id = response.headers["x-request-id"]
    accepted, answered = (json.loads(line) for line in idle.log.read_text().splitlines() if id in line)
    idle.http.delete(f"datasets/{response.json()['id']}").raise_for_status()
    assert (accepted["request"], accepted["job"]) == (id, response.json()["job"])
    assert (answered["method"], answered["path"], answered["status"]) == ("POST", "/v1/datasets", 202)


def test_a_lost_broker_is_reported_and_a_lost_database_is_503_until_it_returns(tmp_path):
    with private_postgres() as postgres:
        urls = {"database_url": postgres.new_database(), "broker_url": f"redis://127.0.0.1:{free_port()}"}
        with Service(tmp_path, ["ctc", "serve", "--no-worker"], **urls) as service:
            ready = service.get(f"{service.url}/readyz")
            assert (ready["status"], ready["broker"]) == ("degraded", "unavailable")
            assert ready["workers"] == {"training": 0, "quick": 0}
            postgres.kill()
            for path in "/readyz", "/metrics", "/v1/jobs", "/v1/classifications/a/catalogue":
                response = service.http.get(service.url + path)
                refusal(response, 503, "database_unavailable")
                assert response.headers["retry-after"] == "5"
            assert service.http.get(f"{service.url}/healthz").status_code == 200
            postgres.start()
            assert service.get("jobs")["items"] == []
