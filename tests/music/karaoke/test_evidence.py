import os
import subprocess
import zipfile
from fractions import Fraction

import av
import pytest

from banwu.music.hearing.hear import Hearing
from banwu.music.karaoke.cues import LARGEST
from banwu.music.karaoke.evidence import gather
from banwu.music.karaoke.sidecars import evidence_stamp
from banwu.music.song import analyze, listen
from banwu.music.synth import demo_song
from tests.music.karaoke.test_sung_lines import ass
from tests.songs import song_samples, write_audio, write_song

LRC = "[00:01.00]今晚的灯亮起来\n[00:04.00]把烦恼留在门外\n"
WORDS = ["今晚的灯亮起来", "把烦恼留在门外"]


@pytest.fixture(scope="module")
def hearing(tmp_path_factory):
    """Sixty seconds of music, then ten of silence."""
    samples = song_samples(seconds=70)
    samples[len(samples) * 6 // 7 :] = 0
    return listen(write_audio(tmp_path_factory.mktemp("song") / "song.wav", samples))


def words(found):
    return [line.text for line in found.lyrics]


@pytest.mark.parametrize("name", ["Song 1.0.lrc", "SONG 1.0.LRC", "Song 1.0.mp3.lrc", "song 1.0.txt"])
def test_lyrics_are_found_under_the_songs_name_in_any_case(tmp_path, hearing, name):
    (tmp_path / name).write_text(LRC, encoding="gbk")
    assert words(gather(tmp_path / "Song 1.0.MP3", hearing)) == WORDS


def test_another_songs_lyrics_and_a_licence_are_left_alone(tmp_path, hearing):
    (tmp_path / "other.lrc").write_text(LRC)
    (tmp_path / "other.txt").write_text("#MP3:other.mp3\n#BPM:15\n: 1 1 0 word\nE")
    (tmp_path / "song.txt").write_text("Do as you like with this song.")
    evidence = gather(tmp_path / "song.mp3", hearing)
    assert (evidence.lyrics, evidence.warnings) == ((), [])


def test_an_ultrastar_text_of_any_name_goes_with_the_song_that_it_names(tmp_path, hearing):
    (tmp_path / "Singer - Title.txt").write_text("#MP3:Audio.mp3\n#BPM:15\n: 1 1 0 word\nE", encoding="utf-16")
    assert words(gather(tmp_path / "audio.mp3", hearing)) == ["word"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (LRC + "[02:00.00]later\n[02:04.00]still", "has words until 2:04, and the song ends at 1:10"),
        (LRC + "[01:02.00]hush\n[01:05.00]now", "has words at 1:02, where the song is silent"),
        ("only words", "has no timed words"),
        (" " * (LARGEST + 1), "is larger than 2 MB"),
    ],
    ids=["long", "silent", "untimed", "large"],
)
def test_lyrics_that_cannot_be_used_are_ignored_with_the_reason(tmp_path, hearing, content, reason):
    (tmp_path / "song.lrc").write_text(content)
    analysis = analyze(tmp_path / "song.mp3", hearing=hearing)
    assert analysis.lyrics == ()
    assert analysis.warnings == (f"has song.lrc beside it, ignored because the file {reason}",)


def test_lyrics_of_the_right_length_are_ignored_if_they_repeat_where_the_music_does_not(tmp_path):
    song = demo_song.write_demo_song(tmp_path)
    hearing = listen(song)
    assert gather(song, hearing).warnings == []
    song.with_suffix(".lrc").write_text(demo_song.lrc(demo_song.FORM, 146))
    assert "where the music does not repeat" in gather(song, hearing).warnings[0]


def test_a_damaged_file_gives_way_to_the_next(tmp_path, hearing):
    (tmp_path / "song.krc").write_bytes(b"krc1 damaged")
    (tmp_path / "song.lrc").write_text(LRC)
    evidence = gather(tmp_path / "song.mp3", hearing)
    assert (words(evidence), len(evidence.warnings)) == (WORDS, 1)


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".m4a", ".opus", ".mkv"])
def test_lyrics_in_a_tag_stay_with_the_hearing(tmp_path, suffix):
    song = write_song(tmp_path / f"song{suffix}", seconds=6, tags={"lyrics": LRC})
    stored = listen(song).to_bytes()
    song.unlink()
    assert words(analyze(song, hearing=Hearing.from_bytes(stored))) == WORDS


def test_lyrics_zipped_with_the_song_are_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "song.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(write_song(tmp_path / "a.mp3", seconds=6), "disc/a.mp3")
        archive.writestr("disc/A.LRC", LRC.encode("gbk"))
    assert words(analyze(tmp_path / "song.ZIP")) == WORDS


def test_a_subtitle_track_is_read(tmp_path):
    (tmp_path / "words.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\n今晚的灯亮起来\n\n")
    sources = [av.open(write_song(tmp_path / "plain.flac", seconds=6)), av.open(tmp_path / "words.srt")]
    with av.open(tmp_path / "song.mkv", "w") as output:
        streams = [output.add_stream_from_template(source.streams[0]) for source in sources]
        streams[1].time_base = Fraction(1, 1000)
        for source, stream in zip(sources, streams, strict=True):
            with source:
                for packet in source.demux():
                    if packet.size:
                        packet.stream = stream
                        output.mux(packet)
    assert [(line.start, line.end, line.text) for line in analyze(tmp_path / "song.mkv").lyrics] == [(1, 3, WORDS[0])]


def test_the_subtitle_track_that_a_player_would_show_is_read_with_its_original_lines(tmp_path, program):
    (tmp_path / "translation.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nthe lights come on\n\n")
    original = (1, 3, "{\\k50}今晚的{\\k50}灯亮起来", {"kind": "Comment", "effect": "karaoke"})
    (tmp_path / "sung.ass").write_text(ass(original, (1, 3, "今晚的", {"effect": "fx"})))
    write_song(tmp_path / "plain.flac", seconds=6)
    tracks = "-i plain.flac -i translation.srt -i sung.ass -map 0 -map 1 -map 2 -c copy"
    defaults = "-disposition:s:0 0 -disposition:s:1 default"
    subprocess.run([program("ffmpeg"), "-v", "error", *tracks.split(), *defaults.split(), "song.mkv"], cwd=tmp_path)
    assert words(analyze(tmp_path / "song.mkv")) == WORDS[:1]


@pytest.mark.parametrize(("text", "encoding"), [(LRC, "gbk"), ("[00:01.00]Où est passé l'été déjà\n", "latin-1")])
def test_lyrics_in_a_frame_that_says_latin_1_are_read_in_their_own_encoding(tmp_path, text, encoding):
    body = b"\0chi\0" + text.encode(encoding)
    frame = b"USLT" + len(body).to_bytes(4) + b"\0\0" + body
    sound = write_song(tmp_path / "plain.mp3", seconds=6).read_bytes()
    (tmp_path / "song.mp3").write_bytes(b"ID3\3\0\0" + len(frame).to_bytes(4) + frame + sound)
    assert words(analyze(tmp_path / "song.mp3")) == [row[10:] for row in text.splitlines()]


def test_the_stamp_changes_when_lyrics_come_change_and_go(tmp_path):
    song, lyrics = tmp_path / "song.mp3", tmp_path / "song.LRC"
    os.utime(tmp_path, (1e9, 1e9))  # long settled, so that its listing is remembered
    stamps = [evidence_stamp(song)]
    for text in (LRC, LRC + "[00:09.00]more"):
        lyrics.write_text(text)
        stamps.append(evidence_stamp(song))
    lyrics.unlink()
    assert len(set(stamps)) == 3
    assert evidence_stamp(song) == stamps[0]
