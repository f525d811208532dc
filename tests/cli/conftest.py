import pytest
from click.testing import CliRunner

from banwu.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return lambda *words: CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
