"""How much a job may read on the quick queue, which is only known once its files are scanned."""

from ctc_engine.specs.dataset import Limits

_STEPS_A_DAY = 8
"""A map that only enters a day's mean costs far less than one that is kept, typed and stored."""
_RECORDS = 500
"""Each member of each run is a record, and costs time however small its maps are."""


class OverBudget(Exception):
    """The job belongs on the training queue. It is no fault, and no value of this reading has been read."""


class Budget(Limits):
    """The limits of one attempt. All of its readings count together."""

    quick_bytes: int | None
    """None on the training queue."""
    _bytes: int = 0
    _records: int = 0

    def charge(self, decoded_bytes: int, field_bytes: int, records: int = 1) -> None:
        self._bytes += max(field_bytes, decoded_bytes // _STEPS_A_DAY)
        self._records += records
        if self.quick_bytes is not None and (self._bytes > self.quick_bytes or self._records > _RECORDS):
            raise OverBudget(f"its maps count for {self._bytes:,} bytes, in {self._records:,} records")
