import os
import threading
from contextlib import contextmanager

import psutil
import pytest

from banwu.box.workers import pool
from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.process import WorkerClosed
from tests.running_box import PATIENCE, until


@pytest.fixture
def workers(monkeypatch):
    monkeypatch.setattr(pool, "HELD_UP", dict.fromkeys(Priority, 600) | {Priority.PLAYING: 0.01})
    with WorkerPool() as workers:
        workers.submit(Priority.PLAYING, lambda _: None).result(PATIENCE)
        yield workers


@contextmanager
def held_up(workers, priority):
    started, release = threading.Event(), threading.Event()
    workers.submit(priority, lambda _: (started.set(), release.wait()))
    started.wait(PATIENCE)
    try:
        yield
    finally:
        release.set()


def test_the_song_that_is_on_does_not_wait_behind_a_job_that_hangs_and_the_rest_keep_their_order(workers):
    done = []

    def submit(priority):
        return workers.submit(priority, lambda _: done.append(priority))

    with held_up(workers, Priority.QUEUED):
        waiting = [submit(priority) for priority in (Priority.PRECOMPUTE, Priority.QUEUED, Priority.ASKED)]
        submit(Priority.PLAYING).result(PATIENCE)
    for job in waiting:
        job.result(PATIENCE)
    assert done == [Priority.PLAYING, Priority.ASKED, Priority.QUEUED, Priority.PRECOMPUTE]


def test_neither_a_scan_that_hangs_nor_precompute_holds_up_another_job(workers):
    with held_up(workers, Priority.UPKEEP), held_up(workers, Priority.PRECOMPUTE):
        for priority in (Priority.UPKEEP, Priority.QUEUED):
            assert workers.submit(priority, lambda _: "done").result(PATIENCE) == "done"


def test_one_worker_stays_warm_and_one_for_upkeep_gives_its_memory_back(workers):
    warm, passing = (workers.call(priority, PATIENCE, os.getpid) for priority in (Priority.QUEUED, Priority.UPKEEP))
    until(lambda: not psutil.pid_exists(passing))
    assert workers.call(Priority.PLAYING, PATIENCE, os.getpid) == warm


def test_a_job_that_is_withdrawn_never_runs_and_one_that_waits_hears_that_the_pool_has_closed(workers):
    with held_up(workers, Priority.QUEUED):
        assert workers.submit(Priority.QUEUED, pytest.fail).cancel()
        waiting = workers.submit(Priority.QUEUED, pytest.fail)
        workers.close()
        assert isinstance(waiting.exception(PATIENCE), WorkerClosed)
