"""What a user is told when a job cannot be done."""

import logging

from ctc_engine.errors import InputError
from ctc_store.errors import is_disk_full
from ctc_store.text import storable
from ctc_worker.orders import Failure

DISK_FULL = Failure(code="disk_full", detail="The data volume is full. Free some space and post it again.")
_OUT_OF_MEMORY = Failure(
    code="memory_limit", detail="The worker ran out of memory. Use fewer days or points."
)
log = logging.getLogger(__name__)


def over_limit(code: str, limit: str, setting: str) -> Failure:
    detail = f"The job needed more than {limit}. Ask for fewer days, points or restarts, or raise {setting}."
    return Failure(code=code, detail=detail)


def explain(error: Exception, job: str) -> Failure:
    if isinstance(error, InputError):
        return Failure(code=error.code, detail=storable(error.detail))  # It may quote a damaged file.
    log.error("The job raised an error", exc_info=error)
    if isinstance(error, MemoryError):
        return _OUT_OF_MEMORY
    if is_disk_full(error):
        return DISK_FULL
    return Failure(code="internal_error", detail=f"A fault in ctc. Look for {job} in the worker's log.")
