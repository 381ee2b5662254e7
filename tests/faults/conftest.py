import pytest

from tests.faults.cluster import running
from tests.operation import WEATHER, YEAR, upload


@pytest.fixture(
    scope="package",
    params=[pytest.param(mode, marks=pytest.mark.xdist_group(mode)) for mode in ("embedded", "deployed")],
)
def cluster(request, tmp_path_factory):
    """Shared by the fault tests, so leave every part alive, and no job running."""
    folder = tmp_path_factory.mktemp(f"faults-{request.param}")
    with running(request.param, folder) as started:
        yield started


@pytest.fixture(scope="package")
def year(cluster):
    """A dataset's id."""
    return cluster.compute("datasets", files=[upload(cluster, WEATHER.sel(time=YEAR))])["id"]
