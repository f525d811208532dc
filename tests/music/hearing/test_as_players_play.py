"""The track that is heard, and where its time 0 lies, against the real mpv."""

import re
import struct
import subprocess

import numpy as np
import pytest

from banwu.box.songs.audio import sound_of
from banwu.music.hearing.decode import open_audio
from tests.music.hearing.test_decode import OUT, beep_times, beeps, read
from tests.songs import FORMATS, write_audio

TOLERANCE = 0.025  # seconds


@pytest.fixture
def remux(program):
    def run(source, name, *options):
        target = source.with_name(name)
        command = [program("ffmpeg"), "-v", "error", "-copyts", "-i", source, "-map", "0", "-c", "copy", *options]
        subprocess.run([*command, target], check=True, timeout=60)
        return target

    return run


@pytest.fixture
def beeps_in_mpv(program):
    def play(path):
        options = ["--no-config", "--load-scripts=no", "--vo=null", "--untimed", "--ao=null", "--ao-null-untimed"]
        detect = ["--af=lavfi=[silencedetect=n=0.3:d=0.3]", "--msg-level=ffmpeg=v"]
        log = subprocess.check_output([program("mpv"), *options, *detect, path], text=True, timeout=60)
        return [float(time) for time in re.findall(r"silence_end: ([-\d.]+)", log)][:2]

    return play


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_container_has_mpvs_clock(tmp_path, beeps_in_mpv, suffix):
    path = write_audio(tmp_path / f"song{suffix}", beeps([1, 3], 4))
    assert beep_times(read(path)[0]) == pytest.approx(beeps_in_mpv(path), abs=TOLERANCE)


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".ts"])
def test_a_file_that_starts_late_has_mpvs_clock_and_is_not_called_cut(tmp_path, remux, beeps_in_mpv, suffix):
    path = remux(write_audio(tmp_path / "song.mp4", beeps([1, 3], 4)), f"late{suffix}", "-output_ts_offset", "1.5")
    sound, warnings = read(path)
    assert beep_times(sound) == pytest.approx(beeps_in_mpv(path), abs=TOLERANCE)
    assert not warnings


@pytest.mark.parametrize("offset", ["2", "8000"])
@pytest.mark.parametrize("codec", ["libvorbis", "libopus"])
def test_an_ogg_that_starts_late_has_mpvs_clock_from_any_place(tmp_path, remux, beeps_in_mpv, codec, offset):
    source = write_audio(tmp_path / "song.wav", beeps([0.5, 3], 4))
    path = remux(source, "late.ogg", "-c:a", codec, "-output_ts_offset", offset)
    sound, warnings = read(path)
    assert beep_times(sound) == pytest.approx(beeps_in_mpv(path), abs=TOLERANCE)
    assert not warnings
    with open_audio(path) as audio:
        assert beep_times(np.hstack(list(audio.blocks(OUT, start=2)))) == pytest.approx([1], abs=TOLERANCE)


def test_an_mp4_that_starts_hours_late_is_heard_from_its_start(tmp_path, remux, beeps_in_mpv):
    path = remux(write_audio(tmp_path / "song.m4a", beeps([1, 3], 4)), "late.mp4", "-output_ts_offset", "8000")
    heard = beep_times(read(path)[0])
    with open_audio(path) as audio:
        timeline = audio.timeline()
    assert heard == pytest.approx([1, 3], abs=0.06)
    assert heard == pytest.approx([timeline.song_time(at, 0) for at in beeps_in_mpv(path)], abs=TOLERANCE)


def test_an_edit_list_that_cuts_the_middle_out_is_read_as_mpv_reads_it(tmp_path, remux, beeps_in_mpv):
    path = remux(write_audio(tmp_path / "song.m4a", beeps([1, 5])), "edited.mp4", "-output_ts_offset", "1")
    content = bytearray(path.read_bytes())
    entries = content.index(b"elst") + 12
    assert content[entries - 1] == 2
    struct.pack_into(">IiIIiI", content, entries, 2000, 0, 1 << 16, 4000, 4 * 32_000, 1 << 16)
    path.write_bytes(content)
    assert beep_times(read(path)[0]) == pytest.approx(beeps_in_mpv(path), abs=TOLERANCE)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
def test_the_default_track_is_the_one_that_is_read_and_played(tmp_path, remux, beeps_in_mpv, suffix):
    both = write_audio(tmp_path / f"both{suffix}", beeps([], 4), beeps([1, 3], 4))
    path = remux(both, f"song{suffix}", "-disposition:a:0", "0", "-disposition:a:1", "default")
    assert beeps_in_mpv(path) == pytest.approx([1, 3], abs=0.06)
    assert beep_times(read(path)[0]) == pytest.approx([1, 3], abs=0.06)
    assert beep_times(np.hstack(list(sound_of(path, OUT)))) == pytest.approx([1, 3], abs=0.06)


def test_a_silent_track_is_not_played_aloud_where_another_has_sound(tmp_path):
    path = write_audio(tmp_path / "song.mpg", 0 * beeps([], 4), beeps([1, 3], 4))
    assert beep_times(np.hstack(list(sound_of(path, OUT)))) == pytest.approx([1, 3], abs=0.06)


def test_mpvs_position_in_joined_files_is_placed_in_the_part_that_is_near(tmp_path):
    path = write_audio(tmp_path / "song.mpg", beeps([1]))
    path.write_bytes(3 * path.read_bytes())
    heard = beep_times(read(path)[0])
    with open_audio(path) as audio:
        timeline = audio.timeline()
    assert [timeline.song_time(heard[0], near) for near in (3, 7, 20)] == pytest.approx(heard, abs=0.005)
