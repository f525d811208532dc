import pytest

from banwu.box.catalogue.catalogue import Catalogue
from tests.box.software.releases import HeadOffice, packaged_system


@pytest.fixture
def state(tmp_path):
    (folder := tmp_path / "state").mkdir()
    return folder


@pytest.fixture
def catalogue(state, songs):
    catalogue = Catalogue(state, [songs])
    catalogue.keep_note("hearing", "v1")
    return catalogue


@pytest.fixture
def stock(songs, catalogue):
    """Put files of those names in the library, each with content of its own, and scan it."""
    from banwu.box.songs.scan import scan

    def stock(*names):
        for name in names:
            (songs / name).parent.mkdir(parents=True, exist_ok=True)
            (songs / name).write_text(ascii(name))
        scan(catalogue, songs, settle=0)

    return stock


@pytest.fixture
def office(tmp_path, monkeypatch, program):
    program("dpkg-deb")
    office = HeadOffice(tmp_path, "office")
    packaged_system(tmp_path / "system", monkeypatch, office)
    return office
