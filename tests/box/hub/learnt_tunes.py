"""Learnt songs made straight from tunes, as if a room had heard them."""

from functools import cache

import msgspec

from banwu.box.ear.learning.learnt_file import FORMAT, LearntSong, new_recording_id
from banwu.box.ear.learning.learnt_files import mark_played, put_song
from banwu.music.hearing.hear import hear_samples
from banwu.music.prints.songprint import print_sound
from tests.tunes import tune


@cache
def _hearing():
    return hear_samples(tune(0, 8)).to_bytes()


@cache
def learnt_content(seed, seconds=24, key=0, generation=0):
    printed = print_sound([tune(seed, seconds, key)]).to_stored()
    return msgspec.msgpack.encode(LearntSong(FORMAT, seconds, _hearing(), printed, generation=generation))


def learn_tune(state, seed, **playing):
    """Return the id of its recording. The song is called "tune SEED"."""
    recording = new_recording_id()
    put_song(state, recording, f"tune {seed}", learnt_content(seed, **playing))
    mark_played(state / "learnt" / recording)
    return recording
