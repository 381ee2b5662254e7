"""A dataset's page: the report on what was read."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection, Row

from ctc_api.pages.rendering import PageRoute
from ctc_api.pages.resource import ResourcePage
from ctc_api.routers.datasets import DATASETS
from ctc_api.schemas.datasets import Dataset
from ctc_store.db import paging, tables
from ctc_store.files.volume import Volume
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)
_SUGGESTED = 5


class _Page(ResourcePage):
    collection, model, template = DATASETS, Dataset, "dataset.html"

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        fitted = resources.outside_studies("classification").where(tables.jobs.c.status == "successful")
        return {"classifications": list(paging.page(connection, fitted, None, _SUGGESTED)[0])}


_Page.add_route(router)
