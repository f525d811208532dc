import pytest

from tests.box.software.releases import HeadOffice, packaged_system


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def office(tmp_path, monkeypatch, program):
    program("dpkg-deb")
    office = HeadOffice(tmp_path, "office")
    packaged_system(tmp_path / "system", monkeypatch, office)
    return office
