import pytest

from tests.released.archives import COMMITS, unpack


@pytest.fixture(scope="session", params=COMMITS)
def release(request, tmp_path_factory):
    return unpack(request.param, tmp_path_factory.mktemp("release"))


@pytest.fixture
def restored(release, client, settings):
    """The settings of a data set that the release stored, and that nothing has touched since."""
    release.restore(client, settings)
    return settings
