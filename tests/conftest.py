import os
import shutil

import pytest
from hypothesis import settings

from tests.judging import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def skip_or_fail(reason):
    """Stop a test that lacks something. In CI it fails, so that no run passes with tests left out."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """Keep tests out of the user's state and cache. Parallel workers share the cache, so moves compile once."""
    base = tmp_path_factory.getbasetemp()
    run = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BANWU_STATE", str(base / "state"))
        patch.setenv("XDG_CACHE_HOME", str(run / "cache"))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real songs, captures and tools beside the checkout. Without it a test skips, or fails in CI."""
    if not (SHARED / "data").is_dir():
        skip_or_fail("needs ../shared, which holds data that is not ours to publish")
    return SHARED


@pytest.fixture(scope="session")
def program():
    """Find a system program. A missing one skips the test, or fails it in CI."""

    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        return skip_or_fail(f"needs {names[0]}: `scripts/setup test` gives its install line")

    return find


@pytest.fixture
def songs(tmp_path):
    folder = tmp_path / "songs"
    folder.mkdir()
    return folder
