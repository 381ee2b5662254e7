"""Prometheus metrics of how old each classification's newest day and runs are."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Connection

from ctc_api.schemas.desk.runs import is_real, seconds
from ctc_api.timeline import Timeline
from ctc_store.db import tables
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk.forecasts import InForce


@dataclass
class Freshness(Collector):
    """A series for each alias, and with an empty `alias` for any other classification that has been fed."""

    connection: Connection

    def collect(self) -> Iterator[Metric]:
        connection, now, labels = self.connection, time.time(), ["classification", "alias"]
        day_ages = GaugeMetricFamily(
            "ctc_newest_day_age_seconds", "Time since the newest analysed day began.", labels=labels
        )
        run_ages = GaugeMetricFamily(
            "ctc_newest_run_age_seconds",
            "Time since a system's newest run started.",
            labels=[*labels, "system"],
        )
        alias = tables.aliases.c.id.label("alias")
        named = resources.of_kind("classification").add_columns(alias)
        named = named.outerjoin(tables.aliases, tables.aliases.c.classification == tables.resources.c.id)
        for row in connection.execute(
            named.where((tables.resources.c.edition > 0) | alias.is_not(None))
        ).all():
            if not is_real(row):
                continue
            own = [row.id, row.alias or ""]
            if row.alias or catalogues.has_published(connection, row.id, None):
                day_ages.add_metric(
                    own, now - seconds(Timeline(connection, row, None, None).latest()["date"])
                )
            for run in InForce(connection, row.id).newest_of_each():
                run_ages.add_metric([*own, run.system], now - seconds(run.start))
        yield from (day_ages, run_ages)
