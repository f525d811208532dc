import os
import threading
from contextlib import closing

import pytest

from banwu.box.songs.titles import Song
from banwu.box.workers import pool
from banwu.box.workers.pool import Priority, WorkerPool, call_with_retry
from banwu.box.workers.process import Worker, WorkerLost
from banwu.box.workers.requests import OutOfReach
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


def test_the_song_that_is_on_goes_first_and_does_not_wait_behind_one_that_hangs(catalogue, monkeypatch):
    monkeypatch.setattr(WorkerPool, "_warm_up", lambda self, worker: self._warm.set())
    monkeypatch.setattr(pool, "HELD_UP", {Priority.PLAYING: 0.01, Priority.QUEUED: 600})
    hanging, release, done = threading.Event(), threading.Event(), []
    with closing(WorkerPool(catalogue, 60)) as workers:
        workers.start()
        workers.submit(Priority.QUEUED, lambda _: (hanging.set(), release.wait()))
        hanging.wait()
        queued = workers.submit(Priority.QUEUED, lambda _: done.append("queued"))
        workers.submit(Priority.PLAYING, lambda _: done.append("playing")).result(60)
        release.set()
        queued.result(60)
    assert done == ["playing", "queued"]
