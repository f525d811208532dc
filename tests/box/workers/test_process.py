import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from banwu.box.workers.process import Worker, WorkerLost
from banwu.errors import FileError
from banwu.music.identity import song_id
from tests.running_box import until


@pytest.fixture
def worker():
    with closing(Worker(1)) as worker:
        yield worker


def test_a_worker_is_one_other_process_of_lower_priority(worker):
    assert worker.call(None, os.getpid) == worker.call(None, os.getpid) != os.getpid()
    assert worker.call(None, os.nice, 0) == min(os.nice(0) + 1, 19)


@pytest.mark.parametrize(("call", "cause"), [((0.2, time.sleep, 600), "hung"), ((None, os._exit, 3), "crashed")])
def test_a_hang_or_a_crash_costs_one_call(worker, call, cause):
    before = worker.call(None, os.getpid)
    with pytest.raises(WorkerLost, match=cause):
        worker.call(*call)
    assert worker.call(None, os.getpid) != before
    assert not psutil.pid_exists(before)


def test_a_users_error_comes_back_as_it_is(worker, tmp_path):
    with pytest.raises(FileError, match="is a folder"):
        worker.call(None, song_id, tmp_path)


def test_a_busy_worker_dies_with_its_parent():
    script = "import os, time; from banwu.box.workers.process import Worker; w = Worker(0); print(w.call(None, os.getpid)); w.call(None, time.sleep, 600)"  # noqa: E501
    with subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(gone)
