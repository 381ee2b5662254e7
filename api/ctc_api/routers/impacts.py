"""Impacts: what weather a classification's types bring, with its uncertainty."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.collection import Collection, One, Rows
from ctc_api.downloads import NetcdfResponse, netcdf
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheGallery
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.impacts import Impact, ListedImpact
from ctc_engine.specs.impact import MAX_LISTED, ImpactTables, require_listed
from ctc_engine.text.climate.impacts import TABLES, rows
from ctc_store.files.volume import IMPACT, IMPACT_TABLES, Volume
from ctc_store.payloads.kinds import ImpactRequest
from ctc_store.records import resources
from ctc_store.records.days import catalogues

_DAYS_OF_A_ROW = 4
"""What a row of `table` weighs."""


class _WithTables(One):
    def weigh_details(self, connection: Connection) -> int:
        row = resources.get(connection, self.kind, self.id)
        if not is_listed(row):
            return 0
        types = catalogues.get_types(connection, row.result["classification"])
        return _DAYS_OF_A_ROW * len(types) * row.result["summary"]["series"]

    def details(self, connection: Connection, volume: Volume, row: Row[Any]) -> Mapping[str, Any]:
        return dict(tables_of(connection, volume, row)) if is_listed(row) and not volume.has_lost(row) else {}

    def rows(self, connection: Connection, volume: Volume, row: Row[Any], table: str) -> Rows:
        require_listed(row.result["summary"]["series"])
        return rows(tables_of(connection, volume, row), table)


def is_listed(row: Row[Any]) -> bool:
    return row.status == "successful" and row.result["summary"]["series"] <= MAX_LISTED


def tables_of(connection: Connection, volume: Volume, row: Row[Any]) -> ImpactTables:
    """With the types' present names."""
    found = ImpactTables.model_validate_json((volume.path_of(row) / IMPACT_TABLES).read_bytes())
    types = catalogues.get_types(connection, row.result["classification"])
    for one in found.table:
        one.name = types[one.type - 1].name
    return found


router = APIRouter(tags=["impacts"])
IMPACTS = Collection("impact", "/impacts", Impact, ListedImpact, _WithTables)


@router.post("/classifications/{id}/impacts", status_code=202, response_model=Impact)
async def create_impact(post: Post, id: PathId, body: ImpactRequest) -> Response:
    """Set a dataset against the types of the training days: at stations, over a box, or at every point."""

    def plan(connection: Connection) -> Plan:
        draft = dependant(connection, id, IMPACTS.kind, body, {body.dataset: "dataset"})
        return Plan(queues.for_datasets(connection, post.store.settings, [body.dataset]), draft)

    return await post.submit(IMPACTS, body, plan)


IMPACTS.add_get_with_tables(router, list(TABLES))
IMPACTS.add_list_and_delete(router)
IMPACTS.add_list_by_classification(router)


@router.get("/impacts/{id}/impact.nc", response_class=NetcdfResponse)
async def get_impact_arrays(gallery: TheGallery, id: PathId) -> Response:
    """Every column of the tables as CF NetCDF: by type and series, or for a grid's points as maps."""
    return await netcdf(gallery, IMPACTS.kind, id, IMPACT)
