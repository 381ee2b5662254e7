"""Classifications, days and runs written straight into a store, and an API on it that needs no worker."""

import time
from contextlib import contextmanager
from datetime import date, timedelta

import numpy as np
from sqlalchemy import insert

from ctc_api.app import create_app
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.text.exports import untyped
from ctc_store.db import tables
from ctc_store.records import editions, resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk import forecasts
from ctc_worker import drawing
from tests.service import serving


def dates(first, count):
    return [str(date.fromisoformat(first[:10]) + timedelta(n)) for n in range(count)]


def row(day, type, status="final"):
    return catalogues.as_row(untyped(day, None) | {"type": type, "status": status, "outlier": False})


def run(start, votes, indexed=0):
    """In which member m has type `votes[m][d]` on lead day d, and index n is n + m / 100 + d / 10,000."""
    votes, days = np.asarray(votes), []
    for lead, (day, types) in enumerate(zip(dates(start, votes.shape[1]), votes.T.tolist(), strict=True)):
        shares = {str(n): types.count(n) / len(types) for n in range(1, max(3, votes.max()) + 1)}
        indices = {
            str(n): {str(m): round(n + m / 100 + lead / 1e4, 4) for m in range(len(types))}
            for n in range(1, indexed + 1)
        }
        own = {
            "date": day,
            "lead_days": lead,
            "type": int(max(shares, key=shares.get)),
            "members": len(types),
        }
        own |= {"probabilities": shares, "member_types": {str(m): one for m, one in enumerate(types)}}
        days.append(
            own | {"climatology": None, "outliers": 0, "flags": [], "member_indices": indices or None}
        )
    return {"start": start, "days": days}


class Ledger:
    def __init__(self, store):
        self.store = store

    def fit(self, labels=(1, 2, 3, 1), was=None, k=3, empty=(), **spec):
        """Its training days end on 2001-12-31. `was` gives each type's number in the spec's `match`."""
        id, days = resources.new_id("classification"), dates("2001-01-01", 365)[-len(labels) :]
        summary = {"days": len(days), "points": 1, "k": k, "ev": 0, "calendar": "standard", "units": "hPa"}
        match = was and [
            {"type": n, "was": one, "correlation": 0.9} for n, one in enumerate(was, 1) if n not in empty
        ]
        summary |= {"diagnostics": {}, "notes": [], "match": match}
        result = {"trained": {"start": days[0], "end": days[-1]}, "summary": summary}
        spec, common = (
            {"selection": {"months": None, "every": 1}, "method": {"name": "ward", "k": k}} | spec,
            {"id": id, "kind": "classification"},
        )
        types = [
            TypeInfo(type=n, name=f"Type {n}", days=labels.count(n), frequency=1 / k, character=None)
            for n in range(1, k + 1)
        ]
        with self.store.database.write() as connection:
            job = {"resource": id, "queue": "training", "status": "successful"}
            connection.execute(insert(tables.jobs), common | job)
            connection.execute(
                insert(tables.resources),
                common | {"job": id, "spec": spec, "result": result, "location": f"results/{id}.1"},
            )
            catalogues.add_types(connection, id, types)
            catalogues.add_days(
                connection, id, (row(day, one) for day, one in zip(days, labels, strict=True) if one)
            )
        return id

    def publish(self, id, types, status="final"):
        with self.store.database.write() as connection:
            rows = [row(day, type, status) for day, type in types.items()]
            catalogues.add_days(connection, id, rows, editions.advance(connection, id), time.time())

    def issue(self, id, system, *runs, replace=False):
        issue = forecasts.Issue(classification=id, system=system, runs=runs, replace=replace)
        with self.store.database.write() as connection:
            forecasts.add(connection, forecast := resources.new_id("forecast"), issue, time.time())
        return forecast

    @contextmanager
    def serving(self):
        with serving(create_app(self.store.settings, drawing, loopback=True)) as self.http:
            yield self

    def get(self, path, **query):
        response = self.http.get(path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def point(self, name, id, **more):
        return self.http.put(f"aliases/{name}", json={"classification": id, **more})
