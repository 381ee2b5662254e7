import pytest

from tests.engine.plots.studies import small_study


@pytest.fixture(scope="session")
def study():
    return small_study()
