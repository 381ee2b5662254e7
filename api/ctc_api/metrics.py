"""Prometheus metrics. All are read from the database, so every API process gives the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Connection, Select, func, select

from ctc_store.db.tables import Now, jobs
from ctc_store.queueing import presence
from ctc_store.settings import QueueName

# Jobs are deleted with their resources, so totals would fall. These are gauges over the last hour instead.
_RECENT = jobs.c.ended_at > Now() - 3600
_SECONDS = jobs.c.ended_at - jobs.c.started_at
_WAITING = jobs.c.status == "accepted"
_SUCCEEDED = _RECENT & (jobs.c.status == "successful")
_FAILURES = (
    select(jobs.c.kind, jobs.c.error["code"].as_string().label("code"))
    .where(_RECENT, jobs.c.status == "failed")
    .subquery()
)

# The last column is the figure, and those before it are its labels.
_GAUGES: dict[str, tuple[str, Select]] = {
    "queue_depth": ("Jobs that wait.", select(jobs.c.queue, func.count()).where(_WAITING)),
    "oldest_waiting_job_seconds": (
        "Time since the oldest waiting job was accepted.",
        select(jobs.c.queue, Now() - func.min(jobs.c.created_at)).where(_WAITING),
    ),
    "running_jobs": ("Jobs that run.", select(jobs.c.queue, func.count()).where(jobs.c.status == "running")),
    "jobs_ended": (
        "Jobs that ended in the last hour.",
        select(jobs.c.kind, jobs.c.status, func.count()).where(_RECENT),
    ),
    "job_failures": ("Jobs that failed in the last hour.", select(_FAILURES, func.count())),
    "job_mean_seconds": (
        "Mean run time of the last hour's successful jobs.",
        select(jobs.c.kind, func.avg(_SECONDS)).where(_SUCCEEDED),
    ),
    "job_max_seconds": (
        "Longest run time of the last hour's successful jobs.",
        select(jobs.c.kind, func.max(_SECONDS)).where(_SUCCEEDED),
    ),
}


@dataclass
class JobMetrics(Collector):
    connection: Connection

    def collect(self) -> Iterator[Metric]:
        for name, (meaning, query) in _GAUGES.items():
            *columns, _ = query.selected_columns
            labels = [column.name for column in columns]
            # An empty queue reads 0, since an alert cannot tell a missing series from a dead exporter.
            figures = {(queue,): 0 for queue in get_args(QueueName) if labels == ["queue"]}
            figures |= {tuple(row[:-1]): row[-1] for row in self.connection.execute(query.group_by(*columns))}
            gauge = GaugeMetricFamily(f"ctc_{name}", meaning, labels=labels)
            for values, figure in figures.items():
                gauge.add_metric(values, figure)
            yield gauge
        slots = GaugeMetricFamily("ctc_worker_slots", "Live slots, busy or idle.", labels=["queue"])
        for queue, count in presence.workers(self.connection).items():
            slots.add_metric([queue], count)
        yield slots
