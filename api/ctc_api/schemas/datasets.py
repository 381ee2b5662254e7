"""A dataset."""

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.dataset import DatasetReport
from ctc_store.records.results import Checksum


class Dataset(Computed):
    report: DatasetReport | None = None
    inputs: list[Checksum] | None = None
