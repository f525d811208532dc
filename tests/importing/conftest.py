import pytest

from tests.importing.studio import write_bvh


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    return write_bvh(tmp_path_factory.mktemp("studio") / "take.bvh")
