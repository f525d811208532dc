"""A real hub and a real room that has no song folder. The tests follow one another through the venue's life."""

import json
import shutil
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import psutil
import pytest

from banwu.box.ear.barred.keeper import gather_once
from banwu.box.ear.barred.references import HUBS_FILE_NAME, load_references
from banwu.box.ear.learning.learnt_files import held_songs
from banwu.box.packs.current import store_in
from banwu.box.packs.install import install_pack
from banwu.box.system.doctor import examine
from tests.box.decisions.boxes import StateFolder
from tests.box.hub.learnt_tunes import learn_tune
from tests.command_line import invoke
from tests.other_avatar import other_avatar
from tests.programs import free_port
from tests.running_box import running_box, until
from tests.signing import Studio, moves
from tests.songs import write_song

HUB_SETTINGS = (
    "[player]\nnumbers = '../numbers.csv'\nprefixes = {'D:\\KTV' = '../songs'}\n[library]\nprecompute = false\n"
)
LYRICS = "[00:01.00]{}\n[00:03.00]第二句\n[00:05.00]\n"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venue")
    songs = folder / "hub" / "songs"
    for key, name in enumerate(["pop/周杰伦 - 晴天.wav", "pop/Band - Second.wav", "rock/Band - Third.wav"]):
        write_song(songs / name, seconds=6, key=key)
    (songs / "pop/周杰伦 - 晴天.lrc").write_text(LYRICS.format("第一句"))
    (folder / "hub/numbers.csv").write_text("number,path,title\n101,D:\\KTV\\pop\\周杰伦 - 晴天.wav,Sunny Day\n")
    port = str(free_port())
    room_settings = f"[hub]\nurl = 'http://127.0.0.1:{port}'\n"
    with ExitStack() as hubs, running_box(folder / "room", settings=room_settings) as room:

        def start_hub():
            venue.hub = hubs.enter_context(running_box(folder / "hub", "--port", port, settings=HUB_SETTINGS))

        venue = SimpleNamespace(room=room, songs=songs, folder=folder, start_hub=start_hub, stop_hub=hubs.close)
        start_hub()
        until(lambda: len(titles(room)) == 3)
        yield venue


def titles(box, query=""):
    return sorted(song["title"] for song in box.get(f"/api/songs?q={query}")["songs"])


def prepared(box, **name):
    entry = box.post("/api/queue?wait=true", **name)
    assert entry["state"] == "ready", entry["error"]
    return entry["song"]


def lyrics_of(box, song):
    lines = box.get(f"/api/songs/{song['id']}/timeline")["lyrics"]
    return ["".join(syllable["text"] for syllable in line["syllables"]) for line in lines]


def learnt_titles(box):
    return sorted(song["title"] for song in box.get("/api/songs")["songs"] if song["path"].endswith(".heard"))


def test_a_room_dances_by_number_id_and_path_a_song_that_the_hub_has_yet_to_hear(venue):
    room = venue.room
    assert venue.hub.get("/api/songs?state=heard")["total"] == 0
    song = prepared(room, number=101)
    assert (song["title"], song["artist"], lyrics_of(room, song)) == ("Sunny Day", "周杰伦", ["第一句", "第二句"])
    paths = [
        "d:\\ktv\\POP\\周杰伦 - 晴天.wav",
        "pop/周杰伦 - 晴天.wav",
        str(venue.songs / "pop/周杰伦 - 晴天.wav"),
        song["path"],
    ]
    assert (
        {prepared(room, path=path)["id"] for path in paths} == {prepared(room, song=song["id"])["id"]} == {song["id"]}
    )
    route = f"/api/songs/{song['id']}/timeline"
    assert room.get(route) == venue.hub.get(route)
    assert titles(room, "qingtian") == titles(room, "101") == ["Sunny Day"]
    assert room.http.get(f"/api/songs/{song['id']}/audio").is_success
    assert until(lambda: not room.problems().keys() - {"frames"})


def test_a_room_knows_the_hubs_song_by_ear(venue):
    song = venue.songs / "pop/周杰伦 - 晴天.wav"
    last = json.loads(invoke("listen", song, "--json", "--state", venue.room.state).stdout.splitlines()[-1])
    assert (last["mode"], last["path"]) == ("known", f"hub:{song}")


def test_the_doctor_asks_a_room_for_no_song_folder(venue):
    subjects = (subject for subject, _ in examine(venue.room.state, None, (), None))
    assert "song folders" not in list(iter(subjects.__next__, "moves: starter"))


def test_a_song_that_no_scan_has_met_is_fetched_and_one_that_nobody_has_is_refused(venue):
    write_song(venue.songs / ".hidden/New.wav", seconds=6, key=5)
    assert prepared(venue.room, path="D:\\KTV\\.hidden\\New.wav")["title"] == "New"
    for name, status in [({"path": "D:\\KTV\\no.mp3"}, 404), ({"number": 7}, 404), ({"path": "/etc/passwd"}, 403)]:
        assert venue.room.http.post("/api/queue", json=name).status_code == status


def test_edited_lyrics_and_renamed_and_removed_songs_follow(venue):
    room, songs = venue.room, venue.songs
    (songs / "pop/周杰伦 - 晴天.lrc").write_text(LYRICS.format("改过的"))
    (songs / "pop/Band - Second.wav").rename(songs / "pop/Band - Renamed.wav")
    (songs / "rock/Band - Third.wav").unlink()
    until(lambda: titles(room) == ["Renamed", "Sunny Day"])
    until(lambda: lyrics_of(room, prepared(room, number=101))[0] == "改过的")
    assert room.http.post("/api/queue", json={"path": "rock/Band - Third.wav"}).status_code == 404


def test_the_hubs_pack_avatar_lead_and_barred_recording_reach_the_room(venue):
    hub, room = venue.hub, venue.room
    studio = Studio(venue.folder)
    for box in (hub, room):
        store_in(box.state).trust(studio.key)
    install_pack(hub.state, studio.sign(1, moves("wave")))
    avatar = hub.http.post("/api/avatars?name=小美", content=other_avatar().to_bytes()).json()
    anthem = write_song(venue.folder / "anthem.wav", seconds=6, key=7)
    hub.patch("/api/settings", avatar=avatar["id"], never_dance=[str(anthem)])
    until(lambda: room.get("/api/status")["pack"] == "spring #1")
    until(lambda: room.get("/api/settings")["avatar"] == avatar["id"])
    assert room.get("/api/avatars") == [avatar]
    until(lambda: load_references(room.state, HUBS_FILE_NAME) and room.get("/api/settings")["never_dance"])
    anthem.unlink()  # which the room shares with the hub only in a test
    assert gather_once(StateFolder(room.state).live) == []
    assert [each.entry for each in load_references(room.state)] == [str(anthem)]


def test_a_song_learnt_in_the_room_is_named_and_barred_on_the_hub_too(venue):
    hub, room = venue.hub, venue.room
    learn_tune(room.state, 1)
    until(lambda: learnt_titles(hub) == learnt_titles(room) == ["tune 1"])
    (song,) = room.get("/api/songs?q=tune")["songs"]
    room.post(f"/api/songs/{song['id']}/name", name="Band - Hymn")
    room.post(f"/api/songs/{song['id']}/never-dance", barred=True)
    until(lambda: learnt_titles(hub) == ["Hymn"] and song["id"] in hub.get("/api/settings")["never_dance"])
    hub.post(f"/api/songs/{song['id']}/never-dance", barred=False)
    until(lambda: song["id"] not in room.get("/api/settings")["never_dance"])


def holdings_of(room):
    settings = room.get("/api/settings")
    song = prepared(room, number=101)
    room.dance("D:\\KTV\\pop\\周杰伦 - 晴天.wav")
    assert room.playback()["mode"] == "dancing"
    pack = room.get("/api/status")["pack"]
    return titles(room), lyrics_of(room, song), pack, room.get("/api/avatars"), settings


@contextmanager
def suspended(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def test_a_slow_hub_holds_up_only_the_songs_that_the_room_lacks(venue):
    room, before = venue.room, holdings_of(venue.room)
    with suspended(psutil.Process(venue.hub.process.pid)):
        assert room.post("/api/queue", path="pop/Band - Renamed.wav")["state"] == "preparing"
        assert holdings_of(room) == before
        assert [entry["state"] for entry in room.get("/api/queue") if "Renamed" in entry["song"]["path"]] == [
            "preparing"
        ]
    assert prepared(room, path="pop/Band - Renamed.wav")


def test_a_room_keeps_what_a_full_hub_cannot_take(venue):
    room, daemon = venue.room, psutil.Process(venue.hub.process.pid)
    for process in (daemon, *daemon.children()):
        with suppress(psutil.NoSuchProcess):
            process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
    learn_tune(room.state, 2)
    until(lambda: "tune 2" in learnt_titles(room))
    until(lambda: "cannot be written" in room.problems().get("hub", ""))
    assert holdings_of(room)[0] == ["Hymn", "Renamed", "Sunny Day", "tune 2"]


def test_a_room_loses_nothing_to_a_dead_or_wiped_hub_and_gives_back_the_learnt_songs(venue):
    room, before = venue.room, holdings_of(venue.room)
    venue.stop_hub()
    until(lambda: "does not answer" in room.problems().get("hub", ""))
    assert holdings_of(room) == before
    shutil.rmtree(venue.hub.state)
    shutil.rmtree(venue.songs / "pop")
    (venue.folder / "hub/numbers.csv").write_text("number,path\n")
    write_song(venue.songs / "Fresh.wav", seconds=3)
    venue.start_hub()
    until(lambda: learnt_titles(venue.hub) == ["Hymn", "tune 2"] and "Fresh" in titles(room))
    assert held_songs(venue.hub.state).keys() == held_songs(room.state).keys()
    assert holdings_of(room) == (["Fresh", *before[0]], *before[1:])
