"""A dataset, and the request for one."""

from api.schemas.answers import Computed
from api.schemas.requests import Named, Sources
from ctc_engine.specs.dataset import DatasetReport, DatasetSpec
from ctc_store.results import Checksum


class DatasetRequest(DatasetSpec, Sources, Named):
    pass


class Dataset(Computed):
    spec: DatasetRequest
    report: DatasetReport | None = None
    inputs: list[Checksum] | None = None
