import random

import pytest

from banwu.box.hub.files import fetching
from banwu.box.hub.files.fetching import fetched, list_shelf
from banwu.box.hub.files.messages import PIECE_BYTES
from banwu.box.hub.files.shelf import Offered, Shelf
from banwu.errors import BanwuError
from tests.box.hub.light_hub import light_hub

CONTENT = random.Random(1).randbytes(2 * PIECE_BYTES + 5)


@pytest.fixture
def original(tmp_path):
    path = tmp_path / "release.bin"
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def hub(original):
    shelf = Shelf()
    shelf.offer("things", lambda: [Offered("release", original, {"version": "2"})])
    with light_hub(shelf=shelf) as hub, hub.link.client() as hub.client:
        yield hub


def content_of(hub, file, state):
    with fetched(hub.client, file, state) as path:
        return path.read_bytes()


def test_a_room_fetches_what_the_shelf_lists_and_no_copy_is_left_behind(hub, state):
    (file,) = list_shelf(hub.client, "things")
    assert (file.name, file.size, file.details) == ("release", len(CONTENT), {"version": "2"})
    assert content_of(hub, file, state) == CONTENT
    assert list((state / "incoming").iterdir()) == []
    assert list_shelf(hub.client, "of-a-later-release") == []


def test_a_fetch_that_is_cut_short_carries_on_from_where_it_stopped(hub, original, state):
    (file,) = list_shelf(hub.client, "things")
    original.write_bytes(CONTENT[:PIECE_BYTES])
    with pytest.raises(BanwuError, match="no longer has release"):
        content_of(hub, file, state)
    original.write_bytes(CONTENT)
    hub.asked.clear()
    assert content_of(hub, file, state) == CONTENT
    assert [int(path.rpartition("=")[2]) for path in hub.asked] == [PIECE_BYTES, 2 * PIECE_BYTES]


def test_a_damaged_copy_is_refused_and_fetched_anew(hub, state):
    (file,) = list_shelf(hub.client, "things")
    (state / "incoming").mkdir()
    (state / "incoming" / file.sha256).write_bytes(b"torn by a power cut")
    with pytest.raises(BanwuError, match="damaged copy of release"):
        content_of(hub, file, state)
    assert content_of(hub, file, state) == CONTENT


def test_a_file_that_would_fill_the_disk_is_not_begun(hub, state, monkeypatch):
    (file,) = list_shelf(hub.client, "things")
    monkeypatch.setattr(fetching, "free_space", lambda _: fetching.RESERVE)
    with pytest.raises(BanwuError, match="needs 201 MB free"):
        content_of(hub, file, state)


def test_the_list_and_the_mark_follow_a_changed_file(hub, original):
    shelf = hub.parts.shelf
    mark, (before,) = shelf.mark("things"), list_shelf(hub.client, "things")
    assert shelf.mark("things") == mark
    original.write_bytes(b"another")
    (after,) = list_shelf(hub.client, "things")
    assert after.sha256 != before.sha256
    assert shelf.mark("things") != mark
    original.unlink()
    assert list_shelf(hub.client, "things") == []
