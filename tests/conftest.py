import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("ctc", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("ctc")


def pytest_configure():
    gc.set_threshold(100_000)  # As in ctc's own processes.


def pytest_collection_finish():
    gc.freeze()  # The libraries and the tests stay for good, so later collections need not search them.
    threadpool_limits(1)  # The references' BLAS and OpenMP threads crawl when other tests share the cores.


@pytest.fixture(scope="session")
def shared():
    """The folder of real files and reference answers, which the repository does not hold."""
    folder = Path(os.environ.get("CTC_TEST_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("no real data: set CTC_TEST_SHARED to the folder that holds it")
    return folder.resolve()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Under CI a skip fails. {report.longrepr[2]}"
    return report
