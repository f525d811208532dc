import pytest

from tests.command_line import invoke


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return invoke
