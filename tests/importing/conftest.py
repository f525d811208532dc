import pytest

from tests.importing.capture_files import write_bvh


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return write_bvh(tmp_path_factory.mktemp("studio") / "capture.bvh")
