import os
from contextlib import closing

import pytest

from banwu.box.songs.titles import Song
from banwu.box.workers.process import Worker, WorkerLost
from banwu.box.workers.requests import OutOfReach
from banwu.box.workers.song_jobs import call_with_retry
from banwu.music.identity import song_id


@pytest.fixture(scope="module")
def worker():
    with closing(Worker(0)) as worker:
        yield worker


@pytest.fixture
def song(songs):
    (path := songs / "a.mp3").write_text("a")
    return Song(song_id(path), path, "a", "")


def test_a_song_is_blamed_for_a_crash_only_if_its_file_is_there_and_it_crashes_again(worker, song):
    once = (
        f"(__import__('os').path.exists(mark := '{song.path}.mark') or open(mark, 'w') and __import__('os')._exit(1))"
    )
    assert call_with_retry(worker, 60, song, eval, once) is True
    with pytest.raises(WorkerLost):
        call_with_retry(worker, 60, song, os._exit, 1)
    song.path.unlink()
    with pytest.raises(OutOfReach):
        call_with_retry(worker, 60, song, os._exit, 1)
