import pytest

from banwu.library.signed.install import install
from banwu.library.signed.sources import open_source
from banwu.library.signed.store import PackStore
from tests.signing import Studio, read_files


class Shelf(PackStore):
    """A store with a trial that passes."""

    def install(self, address, trial=lambda release: None, **options):
        with open_source(address, self.folder) as source:
            return install(source, self, trial, **options)

    def installed(self):
        return read_files(self.moves(self.record().current))


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


@pytest.fixture
def shelf(tmp_path, studio, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    shelf = Shelf(tmp_path / "packs")
    shelf.trust(studio.key)
    return shelf
