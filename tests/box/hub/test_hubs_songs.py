"""The hub's songs, numbers and hearings as a room's catalogue takes them in."""

import shutil
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.catalogue.published import Entry, Published
from banwu.box.hub import client
from banwu.box.hub.messages import HEARINGS_A_PAGE
from banwu.box.hub.songs.asking import HubSongs
from banwu.box.hub.songs.publishing import publish_folder, publish_numbers
from banwu.box.live.dance_requests import DanceRequests
from banwu.box.songs.hub_lyrics import beside_its_lyrics
from banwu.box.songs.hub_paths import HubLayout
from banwu.box.songs.locator import Locator, Missing, Name
from banwu.box.songs.scan import scan
from banwu.box.songs.song_numbers import load_numbers
from banwu.box.songs.titles import Song
from banwu.box.state.config import PlayerConfig, parse
from banwu.box.workers import tasks
from banwu.box.workers.cache import Cache
from banwu.box.workers.stored_hearings import stored_hearing
from banwu.errors import BanwuError, FileError
from banwu.music.hearing.hear import hear_samples, hearing_version
from tests.box.decisions.boxes import StateFolder
from tests.box.hub.light_hub import light_hub
from tests.tunes import tune

LAYOUT = HubLayout(("/mnt/a", "/mnt/b"), {"D:\\KTV": "/mnt/b"})


@pytest.fixture
def hub(catalogue):
    with light_hub(catalogue=catalogue) as hub:
        yield hub


@pytest.fixture
def room(tmp_path):
    (state := tmp_path / "room").mkdir()
    return Catalogue(state, with_hub=True)


@pytest.fixture
def catch_up(hub, catalogue, songs, room):
    def catch_up(room=room):
        """Return the room's titles."""
        scan(catalogue, songs, settle=0)
        publish_folder(catalogue, songs)
        publish_numbers(catalogue)
        HubLists(room.file).keep_layout(HubLayout((str(songs),)))
        for fetch in (client.fetch_numbers, client.fetch_songs):
            fetch(hub.link, room, catalogue.note("birth"))
        return [song.title for song in room.search()[1]]

    return catch_up


def locator_of(room, **player):
    """Its hub does not answer, so it has only what it has taken in."""
    _, config = parse({"hub": {"url": "auto"}, "player": player}, Path("/"))
    return Locator(room, config.player.prefixes, HubSongs(room.file.path.parent, config))


def list_numbers(catalogue, path, rows, prefixes=None):
    path.write_text(f"number,path,title\n{rows}")
    load_numbers(catalogue, PlayerConfig("", "", "", str(path), prefixes or {}))


@pytest.mark.parametrize(
    ("path", "own_prefixes", "place"),
    [
        ("Pop\\A.mp3", {}, (None, "pop/a.mp3")),
        ("/mnt/a/pop/a.mp3", {}, (Path("/mnt/a"), "pop/a.mp3")),
        ("hub:/mnt/a/a.mp3", {}, (Path("/mnt/a"), "a.mp3")),
        ("d:\\ktv\\a.mp3", {}, (Path("/mnt/b"), "a.mp3")),
        ("D:\\KTV\\a.mp3", {"D:\\KTV": "/mnt/a/pop"}, (Path("/mnt/a"), "pop/a.mp3")),
        ("E:\\pop\\a.mp3", {"E:": "/nowhere"}, (None, "pop/a.mp3")),
        ("/own/pop/a.mp3", {}, (None, "pop/a.mp3")),
        ("E:\\pop\\a.mp3", {}, None),
        ("/mnt/ab/a.mp3", {}, None),
        ("https://example.invalid/a.mp3", {}, None),
    ],
)
def test_a_players_path_leads_to_a_place_on_the_hub_or_to_none(path, own_prefixes, place):
    assert LAYOUT.place_of(path, own_prefixes, [Path("/own")]) == place


def test_only_a_song_that_has_changed_is_sent_again(catch_up, stock, songs, catalogue):
    stock("a.mp3", "b.mp3")
    assert catch_up() == ["a", "b"]
    sent, _ = Published(catalogue.file).page_after("songs", 0, 1 << 20)
    (songs / "b.lrc").write_text("[00:01.00]words")
    catch_up()
    assert [key for key, _ in Published(catalogue.file).page_after("songs", sent, 1 << 20)[1]] == [
        bytes(songs / "b.mp3")
    ]


def test_a_hub_whose_disk_is_unplugged_withdraws_nothing(catch_up, stock, songs):
    stock("a.mp3")
    catch_up()
    shutil.rmtree(songs)
    assert catch_up() == ["a"]


def test_a_rebuilt_hub_replaces_the_songs_that_it_lists_again_and_leaves_the_others(catch_up, stock, songs, catalogue):
    stock("a.mp3", "b.mp3")
    catch_up()
    catalogue.file.path.unlink()
    (songs / "a.mp3").rename(songs / "c.mp3")
    (songs / "b.mp3").unlink()
    assert catch_up() == ["b", "c"]


def test_a_song_is_found_in_a_folder_that_a_rebuilt_hub_no_longer_has(catch_up, stock, songs, room):
    stock("a.mp3")
    catch_up()
    HubLists(room.file).keep_layout(HubLayout(("/elsewhere",)))
    assert locator_of(room).look_up(Name(path=str(songs / "a.mp3"))).title == "a"


def test_a_room_starts_again_where_the_hubs_catalogue_was_put_back(catch_up, stock, songs, catalogue):
    older = catalogue.file.path.read_bytes()
    stock("a.mp3", "b.mp3")
    catch_up()
    catalogue.file.path.write_bytes(older)
    for name in ("a.mp3", "b.mp3"):
        (songs / name).unlink()
    stock("c.mp3")
    assert "c" in catch_up()


def test_an_entry_that_makes_no_sense_costs_only_its_own_song(catch_up, stock, catalogue):
    stock("a.mp3")
    escaping = {"path": b"/a/../b", "size": 1, "modified": 1, "song": "0" * 32}
    escaping |= dict.fromkeys(("name", "title", "artist", "key"), "b")
    entries = [Entry(b"1", b"", "", b"\xc1"), Entry(b"2", b"", "", msgspec.msgpack.encode(escaping))]
    Published(catalogue.file).keep("songs", entries)
    assert catch_up() == ["a"]


def test_a_room_with_some_of_the_files_lists_each_song_once_and_prefers_its_own(catch_up, stock, songs, room, tmp_path):
    stock("a.mp3", "b.mp3")
    own = shutil.copytree(songs, tmp_path / "own", ignore=shutil.ignore_patterns("b.*"))
    room = Catalogue(room.file.path.parent, [own], with_hub=True)
    scan(room, own, settle=0)
    assert (catch_up(room), room.census().songs) == (["a", "b"], 2)
    found = [locator_of(room).look_up(Name(path=str(songs / name))).path for name in ("a.mp3", "b.mp3")]
    assert found == [own / "a.mp3", Path(f"hub:{songs}/b.mp3")]


def test_numbers_follow_the_hubs_list_unless_the_room_has_its_own(catch_up, stock, songs, catalogue, room, tmp_path):
    stock("a.mp3", "b.mp3")
    list_numbers(catalogue, tmp_path / "hubs.csv", f"1,{songs}/a.mp3,One\n2,b.mp3,Two\n")
    assert catch_up() == ["One", "Two"]
    list_numbers(catalogue, tmp_path / "hubs.csv", f"1,{songs}/b.mp3,Another\n")
    assert catch_up() == ["a", "Another"]
    assert locator_of(room).look_up(Name(number=1)).path.name == "b.mp3"
    with pytest.raises(Missing):
        locator_of(room).look_up(Name(number=2))

    list_numbers(room, tmp_path / "own.csv", "1,Z:\\a.mp3,Own\n", {"Z:": str(songs)})
    assert locator_of(room, numbers="own.csv").look_up(Name(number=1)).path.name == "a.mp3"
    assert catch_up() == ["a", "Another"]  # as once `player.numbers` has been cleared


@pytest.mark.parametrize("name", [b"../a.lrc", b"/a.lrc", b"a/b/c.lrc", b"a\0"])
def test_lyrics_that_would_lie_elsewhere_than_beside_the_song_are_left_out(name):
    song = Path("hub:/songs/a.mp3")
    with beside_its_lyrics(song, zlib.compress(msgspec.msgpack.encode({name: b"words"}))) as path:
        assert path == song


def test_the_hearings_that_came_before_a_break_are_not_fetched_again(hub, catalogue, room, monkeypatch):
    catalogue.keep(*(Outcome(str(number), "v1", None, b"heard") for number in range(2 * HEARINGS_A_PAGE)))
    get = client.paced_get

    def breaking_get(http, route, kind, after):
        if after:
            raise BanwuError("does not answer")
        return get(http, route, kind, after=after)

    monkeypatch.setattr(client, "paced_get", breaking_get)
    with pytest.raises(BanwuError):
        client.fetch_hearings(hub.link, room, "birth", "v1")
    monkeypatch.undo()
    client.fetch_hearings(hub.link, room, "birth", "v1")
    assert [int(path.rpartition("=")[2]) for path in hub.asked] == [0, HEARINGS_A_PAGE, 2 * HEARINGS_A_PAGE]
    assert len(room.hearings_after(0, 99)[1]) == 2 * HEARINGS_A_PAGE


@pytest.fixture(scope="module")
def hearing():
    return hear_samples(tune(0, 8))


def altered(hearing, format=1, style_model=None):
    """As another release might store it."""
    _, duration, warnings, enclosed, arrays, own_model, *rest = msgspec.msgpack.decode(hearing.to_bytes())
    return msgspec.msgpack.encode([format, duration, warnings, enclosed, arrays, style_model or own_model, *rest])


def test_a_room_keeps_a_hearing_that_it_can_read_through_an_upgrade_and_a_return(room, hearing):
    ours, next_release = Outcome("song", hearing_version(), None, hearing.to_bytes()), "next"
    newer = Outcome("song", next_release, None, altered(hearing, format=2))
    room.keep_from_hub([ours], ours.version)
    for running in (ours.version, next_release):
        room.keep_from_hub([newer, newer, newer._replace(data=None, error="is empty")], running)
        assert room.stored_outcomes("song", next_release)[0].data == newer.data
        assert stored_hearing(room, "song")[0].data == ours.data


def test_a_new_song_by_other_models_is_danced_wherever_its_format_allows(
    hub, catch_up, stock, catalogue, room, hearing
):
    stock("a.mp3", "b.mp3")
    catch_up()
    room.keep_note("hearing", hearing_version())
    readable, unreadable = (Song(each.id, each.path, "", "") for each in room.search()[1])
    catalogue.keep(Outcome(readable.id, "next", None, altered(hearing, style_model="0" * 12)))
    catalogue.keep(Outcome(unreadable.id, "next", None, altered(hearing, format=2)))
    client.fetch_hearings(hub.link, room, catalogue.note("birth"), hearing_version())
    assert room.census().heard == 2

    _, stored = stored_hearing(room, readable.id)
    assert np.array_equal(stored.beat, hearing.beat)
    assert (stored.style_model, stored.embedding.shape) == (hearing.style_model, hearing.embedding.shape)
    settings = StateFolder(room.file.path.parent).live
    requests = DanceRequests(settings, room, Cache(settings.store.state / "cache", 1e9))
    assert tasks.prepare_dance(requests.for_song(readable), deliver=True).findings.fault is None
    with pytest.raises(FileError, match="heard by a release whose hearings this box cannot read"):
        tasks.prepare_dance(requests.for_song(unreadable), deliver=True)
