import os
import struct
import wave
import zipfile
import zlib
from fractions import Fraction

import av
import inflate64
import numpy as np
import pytest

from banwu.errors import FileError
from banwu.music.hearing import decode, media
from banwu.music.hearing.decode import open_audio
from banwu.music.synth.instruments import RATE
from tests.songs import FORMATS, write_audio

OUT = 16_000


def beeps(times, seconds=8):
    sound = np.random.default_rng(0).normal(0, 30, (seconds * RATE, 2))
    beep = 20_000 * np.sin(2 * np.pi * 1000 * np.arange(RATE // 20) / RATE)
    for time in times:
        sound[int(time * RATE) :][: len(beep)] += beep[:, None]
    return sound.astype(np.int16)


def read(path, **options):
    with open_audio(path) as audio:
        return np.hstack(list(audio.blocks(OUT, **options))), audio.warnings


def beep_times(sound):
    loud = np.flatnonzero(np.abs(sound[0]) > 0.3) / OUT
    return loud[np.diff(loud, prepend=-1) > 0.2]


def refusal(path):
    with pytest.raises(FileError) as caught:
        read(path)
    assert caught.value.path == path
    return caught.value.cause


def write_stamped(path, stamps):
    """A second of sound, which opens with a beep, at each of `stamps`, beside a picture from time 0."""
    with av.open(path, "w") as output:
        video = output.add_stream("mpeg2video", 25, width=64, height=48, pix_fmt="yuv420p")
        stream = output.add_stream("pcm_s16le", RATE, layout="stereo")
        for _ in range(25):
            output.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((72, 64), np.uint8), format="yuv420p")))
        output.mux(video.encode(None))
        for stamp in stamps:
            frame = av.AudioFrame.from_ndarray(beeps([0], 1).reshape(1, -1), format="s16", layout="stereo")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), round(stamp * RATE)
            output.mux(stream.encode(frame))
    return path


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_container_keeps_time(tmp_path, suffix):
    sound, warnings = read(write_audio(tmp_path / f"song{suffix.upper()}", beeps([1, 4, 7])))
    assert beep_times(sound) == pytest.approx([1, 4, 7], abs=0.06)
    assert sound.shape[0] == 2
    assert not warnings


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".opus", ".mp4", ".mkv", ".mpg", ".ts"])
def test_starting_in_the_middle_keeps_the_same_clock(tmp_path, suffix):
    path = write_audio(tmp_path / f"song{suffix}", beeps([1, 4, 7]))
    assert beep_times(read(path, start=3)[0]) + 3 == pytest.approx(beep_times(read(path)[0])[1:], abs=0.005)


def test_sound_that_starts_after_the_picture_or_drops_out_stays_in_time(tmp_path):
    sound, warnings = read(write_stamped(tmp_path / "song.mkv", [1.5, 2.5, 6, 7]))
    assert beep_times(sound) == pytest.approx([1.5, 2.5, 6, 7], abs=0.005)
    assert "damaged" in warnings[0]


def test_joined_mpeg_files_play_on_through_the_restart_of_their_clock(tmp_path):
    path = write_audio(tmp_path / "song.mpg", beeps([1, 4]))
    path.write_bytes(2 * path.read_bytes())
    assert beep_times(read(path)[0]) == pytest.approx([1, 4, 9, 12], abs=0.1)


def test_a_change_of_sample_rate_keeps_time(tmp_path):
    first, second = (write_audio(tmp_path / f"part{suffix}", beeps([1, 4])) for suffix in (".mpg", ".ts"))
    with (tmp_path / "song.mp2").open("wb") as joined:
        for part in (first, second):
            with av.open(part) as container:
                joined.writelines(bytes(packet) for packet in container.demux(audio=0))
    assert beep_times(read(tmp_path / "song.mp2")[0]) == pytest.approx([1, 4, 9, 12], abs=0.1)


def test_a_video_cd_in_its_raw_sectors_is_read(tmp_path):
    path = write_audio(tmp_path / "MUSIC01.DAT", beeps([1, 4, 7]))
    stream, sync = path.read_bytes(), b"\0" + b"\xff" * 10 + b"\0" + b"\0\2\0\2" + 2 * b"\1\1\x64\x7f"
    sectors = b"".join(sync + stream[at : at + 2048].ljust(2328, b"\0") for at in range(0, len(stream), 2048))
    path.write_bytes(struct.pack("<4sI8sI16x4sI", b"RIFF", len(sectors) + 36, b"CDXAfmt ", 16, b"data", 0) + sectors)
    assert beep_times(read(path)[0]) == pytest.approx([1, 4, 7], abs=0.06)


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".mkv", ".wav", ".opus"])
def test_a_cut_off_song_plays_as_far_as_it_goes_with_a_warning(tmp_path, suffix):
    path = write_audio(tmp_path / f"song{suffix}", beeps([1, 3, 7]))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    sound, warnings = read(path)
    assert beep_times(sound) == pytest.approx([1, 3], abs=0.06)
    assert "cut off" in warnings[0]


@pytest.mark.parametrize("suffix", [".m4a", ".flac", ".opus", ".mpg", ".ts", ".mp3"])
@pytest.mark.parametrize("junk", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_what_follows_damage_stays_in_time(tmp_path, suffix, junk):
    path = write_audio(tmp_path / f"song{suffix}", beeps([1, 18], 20))
    expected, data = beep_times(read(path)[0]), bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + len(data) // 12] = junk(len(data) // 12)
    path.write_bytes(data)
    sound, warnings = read(path)
    assert "damaged" in warnings[0]
    if suffix != ".mp3":  # a bare MP3 has no timestamps, so a player closes the gap too
        assert beep_times(sound)[[0, -1]] == pytest.approx(expected, abs=0.03)


def test_each_track_of_a_two_track_video_can_be_read(tmp_path):
    path = write_audio(tmp_path / "song.mkv", beeps([1]), beeps([2]))
    with open_audio(path) as audio:
        assert audio.tracks == 2
    assert beep_times(read(path, track=1)[0]) == pytest.approx([2], abs=0.03)


@pytest.mark.parametrize("gains", [(1, -1), (1, 0), (0, 1)], ids=["antiphase", "left", "right"])
def test_mono_keeps_the_music_however_the_channels_are_wired(tmp_path, gains):
    path = write_audio(tmp_path / "song.wav", beeps([1, 4]) * np.array(gains, np.int16))
    assert beep_times(1.5 * read(path, mono=True)[0]) == pytest.approx([1, 4], abs=0.005)


def test_surround_sound_is_mixed_down(tmp_path):
    with wave.open(str(tmp_path / "song.wav"), "wb") as file:
        file.setparams((6, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.tile(beeps([1, 4]), 3).tobytes())
    assert beep_times(read(tmp_path / "song.wav")[0]) == pytest.approx([1, 4], abs=0.005)


def test_a_name_in_gbk_or_like_an_address_is_only_a_name(tmp_path):
    song = write_audio(tmp_path / "song.mp3", beeps([1]))
    path = song.rename(tmp_path / os.fsdecode("pipe:月亮%d.mp3".encode("gbk")))
    assert len(beep_times(read(path)[0])) == 1


def write_zip(path, members, method):
    """A zip whose names are the raw bytes given."""
    body = directory = b""
    for name, data in members.items():
        deflater = inflate64.Deflater()
        packed = {0: data, 8: zlib.compress(data, wbits=-15), 9: deflater.deflate(data) + deflater.flush()}[method]
        header = struct.pack("<5H3I2H", 21, 0, method, 0, 0, zlib.crc32(data), len(packed), len(data), len(name), 0)
        directory += b"PK\1\2\0\0" + header + struct.pack("<10xI", len(body)) + name
        body += b"PK\3\4" + header + name + packed
    end = struct.pack("<4s4x2H2I2x", b"PK\5\6", len(members), len(members), len(directory), len(body))
    path.write_bytes(body + directory + end)
    return path


@pytest.mark.parametrize("method", [0, 8, 9], ids=["stored", "deflate", "deflate64"])
def test_the_mp3_in_a_karaoke_zip_is_read(tmp_path, method):
    mp3, name = write_audio(tmp_path / "song.mp3", beeps([1, 4])).read_bytes(), "月亮".encode("gbk")
    members = {b"__MACOSX/._" + name + b".mp3": b"fork", name + b".CDG": bytes(9600), name + b".MP3": mp3}
    assert beep_times(read(write_zip(tmp_path / "song.ZIP", members, method))[0]) == pytest.approx([1, 4], abs=0.005)


def test_a_zip_without_audio_or_too_large_or_broken_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "song.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("song.cdg", bytes(100_000))
    assert refusal(path) == "is a zip with no audio in it"
    write_zip(path, {b"song.mp3": bytes(100_000)}, 9)
    monkeypatch.setattr(media, "LARGEST_ZIPPED", 50_000)
    assert "unpacks to more than" in refusal(path)
    path.write_bytes(path.read_bytes()[:50])
    assert "damaged" in refusal(path)


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\n{folder}/other.mp3\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["song.mp3", "song.m3u8"])
def test_a_playlist_dressed_as_a_song_opens_nothing_else(tmp_path, playlist, name):
    write_audio(tmp_path / "other.mp3", beeps([1]))
    (tmp_path / name).write_text(playlist.format(folder=tmp_path))
    assert "decoded" in refusal(tmp_path / name)


def test_bad_files_are_refused_with_their_cause(tmp_path):
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "text.mp3").write_text("not a song\n" * 500)
    os.mkfifo(tmp_path / "pipe.mp3")
    with av.open(tmp_path / "mute.mp4", "w") as output:
        video = output.add_stream("mpeg4", 25, width=64, height=48, pix_fmt="yuv420p")
        output.mux(video.encode(av.VideoFrame(64, 48, "yuv420p")) + video.encode(None))
    assert refusal(tmp_path / "empty.mp3") == "is empty"
    assert refusal(tmp_path / "text.mp3") == "is not audio or video that can be decoded"
    assert refusal(tmp_path / "pipe.mp3") == refusal(tmp_path) == "is not a file"
    assert refusal(tmp_path / "mute.mp4") == "has no audio"
    assert refusal(tmp_path / "missing.mp3") == "cannot be read: No such file or directory"


def test_over_two_hours_is_refused_before_any_decoding(tmp_path):
    with (
        pytest.raises(FileError, match="longer than 2 hours"),
        open_audio(write_stamped(tmp_path / "a.mkv", [0, 7300])),
    ):
        pass


@pytest.mark.parametrize("suffix", [".mp3", ".mpg", ".opus"])
def test_a_long_song_is_refused_on_opening_in_any_container(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(decode, "LONGEST_SONG", 4)
    with pytest.raises(FileError, match="longer than"), open_audio(write_audio(tmp_path / f"a{suffix}", beeps([1]))):
        pass


def test_a_song_longer_than_it_says_is_refused_on_reaching_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(decode, "LONGEST_SONG", 12)
    path = write_audio(tmp_path / "song.mpg", beeps([1]))
    path.write_bytes(2 * path.read_bytes())
    assert "longer than" in refusal(path)


def test_an_mp3_whose_length_is_guessed_too_long_is_neither_refused_nor_called_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(decode, "LONGEST_SONG", 20)
    path = tmp_path / "song.mp3"
    with path.open("wb") as file:
        for bit_rate in (32_000, 320_000):
            encoder = av.CodecContext.create("libmp3lame", "w")
            encoder.sample_rate, encoder.layout, encoder.format, encoder.bit_rate = RATE, "stereo", "s16p", bit_rate
            frame = av.AudioFrame.from_ndarray(beeps([1]).reshape(1, -1), format="s16", layout="stereo")
            frame.sample_rate = RATE
            file.writelines(map(bytes, encoder.encode(frame) + encoder.encode(None)))
    with open_audio(path) as audio:
        assert audio.stated_duration > 30
    sound, warnings = read(path)
    assert (len(beep_times(sound)), warnings) == (2, [])
