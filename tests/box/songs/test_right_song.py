"""A real box dances the song that is asked for, as its file is now, or says why it cannot."""

import ctypes
import os
import re
import subprocess

import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.songs.locator import Locator, Name
from banwu.box.workers.cache import Cache
from banwu.box.workers.tasks import write_audio
from banwu.music.identity import song_id
from tests.box.damage import overwrite_keeping_time, with_a_gap
from tests.running_box import BANWU, running_box, until
from tests.songs import write_song

SECONDS = 120
LYRICS = "[00:04.00]你来唱歌\n[00:06.00]我来伴舞\n"
# Run by every process of the box. In a worker, which has Python's -P, it makes one song's choreography fail.
BREAK_CHOREOGRAPHY = """
import sys
if sys.flags.safe_path:
    from banwu.choreo import choreographer
    whole = choreographer.choreograph
    choreographer.choreograph = lambda song, *more, **named: whole(song, *more, **named) if song.duration > 7 else [][0]
"""


def obey_permissions():
    """Root reads any file, unless it gives up the two capabilities that let it."""
    drop_from_bounding_set, dac_override, dac_read_search = 24, 1, 2
    if os.geteuid() == 0:
        for capability in (dac_override, dac_read_search):
            ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    (songs := tmp_path_factory.mktemp("box") / "songs").mkdir()
    (songs.parent / "numbers.csv").write_text("number,path\n5,late.wav\n")
    with running_box(
        songs.parent,
        settings="[library]\nprecompute = false\n[player]\nnumbers = '../numbers.csv'",
        preexec_fn=obey_permissions,
    ) as box:
        until(lambda: Catalogue(box.state).note("numbers"))
        yield box


@pytest.fixture
def box(served):
    served.post("/api/playback/stop")
    return served


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("whole") / "song.mp3", seconds=SECONDS).read_bytes()


def play(box, **name):
    box.post("/api/playback/play", **name)
    return until(box.timeline)


def is_whole(timeline):
    return timeline["duration"] == pytest.approx(SECONDS, abs=0.2)


def test_a_repaired_file_is_heard_again_whether_it_was_played_queued_or_is_on(box, whole):
    (path := box.songs / "repaired.mp3").write_bytes(with_a_gap(whole))
    id = song_id(path)
    assert not is_whole(play(box, path=path.name))
    assert "damaged" in box.playback()["warnings"][0]
    assert "damaged" in until(lambda: box.get("/api/songs?q=repaired")["songs"])[0]["warnings"][0]

    box.post("/api/playback/stop")
    assert "damaged" in box.post("/api/queue?wait=true", path=path.name)["warnings"][0]
    overwrite_keeping_time(path, whole)
    assert song_id(path) == id
    assert is_whole(play(box, path=path.name))
    assert box.playback()["warnings"] == []

    box.post("/api/playback/seek", position=30)
    path.write_bytes(with_a_gap(whole))
    box.post("/api/playback/play", path=path.name)
    until(lambda: not is_whole(box.timeline()))

    (box.songs / "copy.mp3").write_bytes(whole)
    assert is_whole(play(box, path="copy.mp3"))


def test_precompute_warns_of_damage_and_ignored_lyrics_and_hears_a_repaired_copy(songs, state, whole):
    def precompute():
        return subprocess.run([*BANWU, "precompute", songs, "--state", state], capture_output=True, text=True)

    for name in ("a.mp3", "b.mp3"):
        (songs / name).write_bytes(with_a_gap(whole))
    (songs / "a.lrc").write_text("no times")
    first = precompute()
    assert (first.returncode, first.stdout) == (0, "2 songs: 2 heard, 0 failed\n")
    for warning in ("a.mp3: is cut off or damaged", "b.mp3: is cut off or damaged", "a.mp3: has a.lrc beside it"):
        assert warning in first.stderr
    overwrite_keeping_time(songs / "b.mp3", whole)
    assert "damaged" not in precompute().stderr
    assert [(song.state, len(song.warnings)) for song in Catalogue(state, [songs]).search()[1]] == [
        ("heard", 2),
        ("heard", 0),
    ]


def test_a_repaired_file_has_its_own_sound_for_previews(catalogue, songs, state, whole):
    (path := songs / "a.mp3").write_bytes(with_a_gap(whole))
    song, cache = Locator(catalogue, {}).locate(Name(path="a.mp3")), Cache(state / "cache", 1e9)
    damaged = write_audio(song, cache).stat().st_size
    overwrite_keeping_time(path, whole)
    assert write_audio(song, cache).stat().st_size > damaged


def test_lyrics_that_could_not_be_read_come_at_the_next_play(box):
    write_song(box.songs / "sung.wav", seconds=12)
    (lyrics := box.songs / "sung.lrc").write_text(LYRICS)
    lyrics.chmod(0)
    assert play(box, path="sung.wav")["lyrics"] == []
    (warning,) = box.playback()["warnings"]
    assert "sung.lrc" in warning
    assert until(lambda: box.get("/api/songs?q=sung")["songs"])[0]["warnings"] == [warning]
    lyrics.chmod(0o644)
    box.post("/api/playback/stop")
    assert len(play(box, path="sung.wav")["lyrics"]) == 2
    assert box.playback()["warnings"] == box.get("/api/songs?q=sung")["songs"][0]["warnings"] == []


def test_a_number_that_is_not_found_is_named_and_plays_as_soon_as_its_file_is_there(box):
    for number in (5, 404):
        assert box.http.post("/api/playback/play", json={"number": number}).status_code == 404
    assert "number 404" in box.problems()["player"]
    assert "number 404" in box.log.read_text()
    write_song(box.songs / "late.wav", seconds=8)
    assert box.post("/api/playback/play", number=5)["song"]["title"] == "late"
    assert "number 5 " not in str(box.get("/api/status")["problems"])


@pytest.mark.parametrize(
    ("request_line", "body", "unknown"),
    [
        ("POST /api/playback/play", {"songNo": 5}, "songNo"),
        ("POST /api/playback/play", {"Number": 5}, "Number"),
        ("POST /api/playback/play?number=5", None, "number"),
        ("POST /api/playback/skip", {"number": 5}, "number"),
        ("POST /api/notice", {"text": "hello"}, "text"),
    ],
)
def test_an_unknown_field_is_refused_by_name(box, request_line, body, unknown):
    response = box.http.request(*request_line.split(), json=body)
    assert (response.status_code, repr(unknown) in response.json()["error"]) == (422, True)


def test_every_route_refuses_an_unknown_query_parameter(box):
    for path, methods in box.get("/openapi.json")["paths"].items():
        if path.startswith("/api/hub/"):  # a room of the next release may say more
            continue
        for method in methods:
            response = box.http.request(method, re.sub(r"{\w+}", "1", path) + "?colour=red")
            assert (response.status_code, "'colour'" in response.text) == (422, True), (method, path)


def test_status_names_a_song_that_has_the_plain_dance(tmp_path, songs):
    write_song(songs / "short.wav", seconds=6)
    (tmp_path / "sitecustomize.py").write_text(BREAK_CHOREOGRAPHY)
    with running_box(tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as box:
        box.dance("short.wav")
        assert "short.wav has a plain dance" in box.problems()["dance"]
        assert "IndexError" in box.log.read_text()
        box.log.write_text("")  # this traceback is meant


def test_a_song_whose_dance_crashes_the_worker_has_the_plain_dance_too(tmp_path, songs):
    write_song(songs / "short.wav", seconds=6)
    crash = "import os, banwu.choreo.choreographer as module\nmodule.choreograph = lambda *_, **__: os._exit(1)"
    (tmp_path / "sitecustomize.py").write_text(crash)
    with running_box(tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as box:
        box.dance("short.wav")
        assert "crashed the worker" in box.problems()["dance"]
