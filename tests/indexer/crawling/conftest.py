import pytest

from tests.support.sites import Sites


@pytest.fixture
def sites():
    with Sites() as sites:
        yield sites
