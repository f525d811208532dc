import json
import subprocess
from pathlib import Path

import pytest

from banwu.stage.headless import BROWSERS
from banwu.stage.pages import BUILT
from tests.running_box import running_box
from tests.web.browser import chromium


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program(*BROWSERS)) as running:
        yield running


@pytest.fixture(scope="session")
def read_with(program):
    """Read files with one of readers.mjs."""
    command = [program("node"), "--input-type=module", "--eval", Path(__file__).with_name("readers.mjs").read_text()]

    def read(reader, *files):
        return json.loads(subprocess.check_output([*command, reader, *files], cwd=BUILT.parent))

    return read


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """With an empty song folder and the default settings."""
    folder = tmp_path_factory.mktemp("box")
    (folder / "songs").mkdir()
    with running_box(folder) as running:
        yield running
