import pytest

from tests.box.software.releases import HeadOffice, packaged_system


@pytest.fixture
def office(tmp_path, monkeypatch, program):
    program("dpkg-deb")
    office = HeadOffice(tmp_path, "office")
    packaged_system(tmp_path / "system", monkeypatch, office)
    return office


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"
