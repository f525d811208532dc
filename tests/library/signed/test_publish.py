import pytest

from banwu.errors import FileError
from tests.signing import moves, read_files


def test_signing_leaves_out_litter_and_keys_and_gives_the_same_bytes_again(shelf, studio):
    litter = {"._wave.toml": b"\0", ".git/a.toml": b"", "Thumbs.db": b"", "studio.key": b"secret"}
    pack = studio.sign(1, moves("wave") | litter, suffix=".banwupack")
    assert pack.read_bytes() == studio.sign(1, moves("wave"), suffix=".banwupack").read_bytes()
    shelf.install(pack)
    assert shelf.installed() == moves("wave")


def test_a_published_folder_only_moves_forward_and_keeps_files_that_boxes_may_be_fetching(studio):
    before = read_files(site := studio.sign(2, moves("wave")))
    with pytest.raises(FileError, match="already has serial 2"):
        studio.sign(2, moves("clap"), site)
    assert read_files(site) == before
    assert read_files(studio.sign(3, moves("clap"), site)).keys() > before.keys()
