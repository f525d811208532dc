import pytest

from banwu.errors import FileError
from banwu.music.identity import song_id
from banwu.music.recording import recording_id
from tests.songs import retag, write_song


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".m4a", ".ogg", ".wav", ".mp4", ".mkv"])
def test_edited_tags_make_another_file_of_the_same_recording(tmp_path, suffix):
    song = write_song(tmp_path / f"song{suffix}", seconds=4, tags={"title": "Before"})
    file_before, recording_before = song_id(song), recording_id(song)
    retag(song, title="After, and longer", artist="周杰伦")
    assert song_id(song) != file_before
    assert recording_id(song) == recording_before


def test_a_tag_at_the_end_of_an_mp3_is_no_part_of_its_recording(tmp_path):
    song = write_song(tmp_path / "song.mp3", seconds=4)
    before = recording_id(song)
    song.write_bytes(song.read_bytes() + b"TAG" + b"A title".ljust(125, b"\0"))
    assert recording_id(song) == before


def test_songs_that_start_alike_are_different_recordings(tmp_path):
    short, long = (write_song(tmp_path / f"{seconds}.wav", seconds=seconds) for seconds in (4, 5))
    assert recording_id(short) != recording_id(long)


def test_a_file_with_no_sound_is_refused_by_name(tmp_path):
    (path := tmp_path / "notes.mp3").write_text("no music here")
    with pytest.raises(FileError, match=r"notes\.mp3"):
        recording_id(path)
