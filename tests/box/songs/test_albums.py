"""An album with a cue sheet is as many songs as it has tracks."""

import tempfile
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.players.mpv_socket import Mpv
from banwu.box.songs.scan import scan
from banwu.music import cue_sheet
from banwu.music.album import tracks_of
from banwu.music.identity import song_id
from banwu.music.recording import read_recording
from tests.box.players.test_players import QUIET, until_on
from tests.music.hearing.test_as_players_play import TOLERANCE
from tests.music.hearing.test_decode import OUT, beep_times, beeps, read
from tests.programs import started
from tests.running_box import running_box, until
from tests.songs import FIRST_BEAT, song_samples, write_audio

SHEET = """REM GENRE Pop
PERFORMER "邓丽君"
TITLE "精选歌曲集"
FILE "album.wav" WAVE
  TRACK 01 AUDIO
    TITLE "月亮代表我的心"
    INDEX 01 {}
  TRACK 02 AUDIO
    TITLE "Boats"
    PERFORMER "Some Band"
    INDEX 00 00:02:00
    INDEX 01 {}
"""


def write_album(folder, sound, suffix=".flac", starts=("00:00:00", "00:03:30")):
    (folder / "album.cue").write_text(SHEET.format(*starts), "utf-8")
    return write_audio(folder / f"album{suffix}", sound)


def listed(album):
    return [(track.title, track.artist, track.start) for track in tracks_of(album)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("name", ["ALBUM.CUE", "album.flac.cue", "CDImage.cue"])
def test_a_sheet_is_found_and_read_however_it_was_saved(tmp_path, name, encoding):
    text = SHEET.format("00:00:00", "00:03:30").replace("INDEX ", "index\t").replace("\n", "\r\n")
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert listed(tmp_path / "album.flac") == [("月亮代表我的心", "邓丽君", 0), ("Boats", "Some Band", 3.4)]
    assert listed(tmp_path / "other.flac") == []


def test_a_sheet_with_a_file_for_each_track_divides_nothing(tmp_path):
    (tmp_path / "a.cue").write_text(
        'FILE "a.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 00 03:00:00\n'
        'FILE "b.wav" WAVE\nINDEX 01 00:00:00\n'
    )
    assert listed(tmp_path / "a.wav") == listed(tmp_path / "b.wav") == []


def test_a_sheet_of_several_files_names_each_track_and_is_followed_as_mpv_plays_it(program, tmp_path, songs):
    write_audio(songs / "01.flac", beeps([1], 5))
    write_audio(songs / "02.flac", beeps([1], 9))
    write_audio(songs / "03.flac", beeps([2], 60))
    (songs / "disc.cue").write_text(
        'FILE "01.flac" WAVE\nTRACK 01 AUDIO\nTITLE "One"\nINDEX 01 00:00:00\n'
        'FILE "02.flac" WAVE\nTRACK 02 AUDIO\nTITLE "Two"\nINDEX 01 00:01:00\n'
        'TRACK 03 AUDIO\nTITLE "Three"\nINDEX 01 00:04:00\n'
        'FILE "03.flac" WAVE\nTRACK 04 AUDIO\nTITLE "Four"\nINDEX 01 00:02:00\n'
    )
    with tempfile.TemporaryDirectory() as short, running_box(tmp_path, settings=f"{QUIET}mpv = '{short}/mpv'") as box:
        until(lambda: [song["title"] for song in box.get("/api/songs")["songs"]] == ["Four", "One", "Three", "Two"])
        options = ["--no-config", "--ao=null", "--vo=null", "--pause", f"--input-ipc-server={short}/mpv"]
        with started(program("mpv"), *options, songs / "disc.cue"):
            until_on(box, "One", "paused")
            with closing(Mpv(f"{short}/mpv", 60)) as mpv:
                for chapter, title, position in ((2, "Three", 1), (3, "Four", 3)):
                    mpv.run(("seek", mpv.get(f"chapter-list/{chapter}/time")[0] + 1, "absolute+exact"))
                    assert until_on(box, title, "paused")["position"] == pytest.approx(position, abs=0.25)


@given(st.lists(st.sampled_from(SHEET.format("00:00:00", "99:59:74").split(" ")) | st.text(max_size=5), max_size=80))
def test_any_text_gives_tracks_with_starts_or_none(words):
    assert all(0 <= track.start < 10**6 for track in cue_sheet.parse(" ".join(words)))


@pytest.mark.parametrize("suffix", [".flac", ".wav", ".mp3", ".m4a", ".opus"])
def test_each_track_is_a_recording_of_its_own_on_its_own_clock(tmp_path, suffix):
    album = write_album(tmp_path, beeps([1, 4, 7]), suffix)
    paths = [track.path for track in tracks_of(album)]
    (first, first_warnings), (second, second_warnings) = map(read, paths)
    assert beep_times(first) == pytest.approx([1], abs=TOLERANCE)
    assert first.shape[1] / OUT == pytest.approx(3.4, abs=0.005)
    assert beep_times(second) == pytest.approx([0.6, 3.6], abs=TOLERANCE)
    assert first_warnings == second_warnings == []
    assert len({song_id(path) for path in (album, *paths)}) == 3
    assert len({read_recording(path).id for path in (album, *paths)}) == 3


def test_the_library_follows_a_sheet_that_comes_changes_and_goes(tmp_path, songs):
    catalogue, sheet = Catalogue(tmp_path / "state", [songs]), songs / "album.cue"
    (tmp_path / "state").mkdir()

    def titles(words=""):
        scan(catalogue, songs, settle=0)
        return sorted(song.title for song in catalogue.search(words)[1])

    write_audio(songs / "album.flac", beeps([1]))
    assert titles() == ["album"]
    sheet.write_text(SHEET.format("00:00:00", "00:03:30"), "utf-8")
    assert until(lambda: titles() == ["Boats", "月亮代表我的心"])
    assert titles("some band") == ["Boats"]
    sheet.write_text(sheet.read_text("utf-8").replace("Boats", "Harbour"), "utf-8")
    assert titles("some band") == ["Harbour"]
    sheet.unlink()
    assert titles() == ["album"]


def test_an_album_that_is_played_whole_is_danced_track_by_track(program, tmp_path, songs):
    sound = np.concatenate([song_samples(bpm=120, seconds=20), song_samples(bpm=100, seconds=40, key=3)])
    album = write_album(songs, sound, starts=("00:01:00", "00:20:00"))
    with tempfile.TemporaryDirectory() as short, running_box(tmp_path, settings=f"{QUIET}mpv = '{short}/mpv'") as box:
        box.post("/api/playback", path="album.flac", position=10, playing=False)
        assert until_on(box, "月亮代表我的心", "paused")["position"] == pytest.approx(9)
        box.post("/api/playback", position=19.5)  # one report is enough to reach the next track
        until_on(box, "Boats", "dancing")
        box.post("/api/playback/pause")
        assert box.post("/api/playback/seek", position=25)["position"] == pytest.approx(5)
        beats = np.array(box.timeline()["beats"][4:20]) - FIRST_BEAT
        assert beats == pytest.approx(np.round(beats / 0.6) * 0.6, abs=0.04)

        for file, zero in ((album, 0), (songs / "album.cue", 1)):
            box.post("/api/playback/stop")
            options = ["--no-config", "--ao=null", "--vo=null", "--start=24", f"--input-ipc-server={short}/mpv"]
            with started(program("mpv"), *options, file):
                until_on(box, "Boats", "dancing")
                with closing(Mpv(f"{short}/mpv", 60)) as mpv:
                    start = 20 - zero
                    assert mpv.get("chapter-list/1/time")[0] in (None, pytest.approx(start))
                    until(lambda: abs(mpv.get("audio-pts")[0] - start - box.post("/api/playback")["position"]) < 0.1)  # noqa: B023
            until_on(box, None, "idle")
