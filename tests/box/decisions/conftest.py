import pytest

from tests.box.decisions.boxes import StateFolder


@pytest.fixture
def hub(tmp_path):
    return StateFolder(tmp_path / "hub")


@pytest.fixture
def room(tmp_path):
    return StateFolder(tmp_path / "room", room=True)


@pytest.fixture
def box(tmp_path):
    return StateFolder(tmp_path / "what? 100% #1")
