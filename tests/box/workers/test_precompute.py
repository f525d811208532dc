import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.workers import precompute, song_jobs
from banwu.box.workers.cluster import workers_for
from banwu.box.workers.precompute import Precompute
from banwu.box.workers.process import TasksOf
from banwu.music.identity import song_id
from banwu.music.prints.song_files import print_song
from banwu.music.recording import recording_id
from tests.programs import free_port, started
from tests.running_box import BANWU, until
from tests.songs import write_song


def library(songs, count):
    content = write_song(songs / "0.wav", seconds=8).read_bytes()
    for number in range(1, count):
        (songs / f"{number}.wav").write_bytes(content + bytes(2 * number))


def serials(catalogue):
    return catalogue.file.rows("SELECT song, serial FROM hearings WHERE data NOTNULL")


def test_a_killed_run_carries_on_and_a_bad_song_costs_only_itself(songs, state):
    library(songs, 6)
    with socket.create_server(("127.0.0.1", 0)) as elsewhere:
        elsewhere.setblocking(False)
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nhttp://127.0.0.1:{elsewhere.getsockname()[1]}/a.ts\n"
        (songs / "playlist.mp3").write_text(playlist + "#EXT-X-ENDLIST\n")
        (state / "slow.toml").write_text("[library]\nread_mb_per_second = 2")
        command, catalogue = [*BANWU, "precompute", songs, "--state", state, "--jobs", "1"], Catalogue(state, [songs])
        with started(*command, "--config", state / "slow.toml"):
            until(lambda: serials(catalogue))
        before = serials(catalogue)
        finished = subprocess.run(command, capture_output=True, text=True, timeout=200)
        with pytest.raises(BlockingIOError):
            elsewhere.accept()
    assert finished.stdout == "7 songs: 6 heard, 1 failed\n"
    assert set(before) <= set(serials(catalogue))
    assert catalogue.search(state="failed")[1][0].error.startswith("is not audio")


def test_dask_finishes_when_one_of_its_two_workers_is_killed(songs, state, tmp_path):
    pytest.importorskip("distributed")
    library(songs, 12)
    dask, catalogue = [sys.executable, "-m", "distributed.cli.dask_scheduler"], Catalogue(state, [songs])
    port = str(free_port())
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [
        sys.executable,
        "-m",
        "distributed.cli.dask_worker",
        f"tcp://127.0.0.1:{port}",
        "--nthreads",
        "1",
        "--no-nanny",
    ]
    (state / "banwu.toml").write_text("[library]\nread_mb_per_second = 6")
    with ExitStack() as stack:
        stack.enter_context(started(*dask, "--port", port, *local))
        workers = [stack.enter_context(started(*worker, *local, "--local-directory", tmp_path)) for _ in range(2)]
        command = [*BANWU, "precompute", songs, "--state", state, "--scheduler", f"tcp://127.0.0.1:{port}"]
        run = stack.enter_context(started(*command))
        until(lambda: serials(catalogue))
        workers[0].kill()
        assert run.wait(200) == 0
    assert catalogue.census().heard == 12


def test_a_song_that_hangs_or_crashes_its_worker_is_recorded_and_the_rest_are_heard(catalogue, stock, monkeypatch):
    stock("hangs.mp3", "crashes.mp3", "fine.mp3")
    tasks = TasksOf("tests.box.workers.failing_tasks")
    for module in (song_jobs, precompute):
        monkeypatch.setattr(module, "tasks", tasks)
    with workers_for(2, None) as (_, submit, at_once):
        list(Precompute(catalogue, "v1", 2, 0).run(submit, at_once))
    errors = {song.title: song.error for song in catalogue.search()[1]}
    assert (errors["hangs"], errors["crashes"][:18], errors["fine"]) == (
        "hung the worker for 2 s",
        "crashed the worker",
        None,
    )
    assert catalogue.count_unheard() == 0


def test_nothing_is_started_outside_the_quiet_hours(catalogue, stock):
    stock("a.mp3")
    with workers_for(1, None) as (_, submit, _):
        assert list(Precompute(catalogue, "v1", 60, 0).run(submit, 1, lambda: False)) == []
    assert catalogue.count_unheard() == 1


def test_a_hearing_without_a_recording_or_a_print_gets_them_and_goes_to_the_rooms_again(catalogue, songs, stock):
    id = song_id(write_song(songs / "a.mp3", seconds=5))
    stock()
    catalogue.keep(Outcome(id, "v1", None, b"heard"))
    fetched, _ = catalogue.hearings_after(0, 9)
    with workers_for(1, None) as (_, submit, at_once):
        assert [error for _, error in Precompute(catalogue, "v1", 60, 0).run(submit, at_once)] == [None]
    (outcome,) = catalogue.hearings_after(fetched, 9)[1]
    assert (outcome.data, outcome.recording) == (b"heard", recording_id(songs / "a.mp3"))
    assert outcome.printed == print_song(songs / "a.mp3").to_stored()
