import pickle
import resource
import signal
import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from banwu.choreo.spool import Spool


@given(st.lists(st.binary() | st.sampled_from([b"", b"\0\0", b"\0\xff\0"])))
def test_a_spool_and_its_copy_in_another_process_give_back_what_was_put_in(items):
    spool = Spool(items)
    assert list(spool) == list(pickle.loads(pickle.dumps(spool))) == items
    assert spool[-2:] == items[-2:]


def test_a_spool_is_sent_and_received_without_passing_through_memory_whole(tmp_path):
    rng = np.random.default_rng(0)
    spool = Spool(rng.bytes(2000) for _ in range(10_000))
    tracemalloc.start()
    with (tmp_path / "line").open("w+b") as line:
        pickle.dump(spool, line, protocol=5)
        line.seek(0)
        received = pickle.load(line)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert received[-1] == spool[-1]
    assert peak < 10_000 * 2000 / 4


def test_what_does_not_fit_on_the_disk_is_kept_all_the_same():
    items = [bytes([number]) * 300 for number in range(10)]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        spool = Spool(items)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert list(spool) == items


def test_a_spool_needs_no_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    assert list(Spool([b"a", b"b"])) == [b"a", b"b"]
