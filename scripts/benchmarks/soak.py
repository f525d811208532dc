"""A box's long runs: 500 songs in a row, 200 kills at random moments, and a library of 300,000. Only when named."""

import random
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import Change, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.box.state.settings_file import SettingsFile
from banwu.music.hearing.hear import hearing_version
from banwu.music.identity import song_id
from banwu.music.song import listen
from scripts.benchmarks.frames import stalled_subscribers
from scripts.benchmarks.inputs import SONG, mp3
from scripts.benchmarks.library import library
from scripts.benchmarks.timing import BANWU, heading, row, scratch
from tests.running_box import RunningBox, running_box
from tests.songs import write_song

SETTLED = 50  # songs after which memory should have stopped growing


def main() -> None:
    heading("Long runs", "figure")
    with scratch() as folder:
        many_songs(folder, 500)
    with scratch() as folder:
        kills(folder, 200)
    with scratch() as folder:
        library(folder, 300_000)


def many_songs(folder: Path, count: int) -> None:
    """Each song is a file of its own with a dance of its own. They share one hearing, to save the time."""
    hearing = listen(mp3(SONG)).to_bytes()
    for name in ("songs", "state"):
        (folder / name).mkdir()
    paths = [folder / "songs" / f"{number}.mp3" for number in range(count)]
    for path in paths:
        path.write_text(path.name)
    Catalogue(folder / "state").keep(*(Outcome(song_id(path), hearing_version(), None, hearing) for path in paths))
    decide(Store(folder / "state"), *(Change(song_id(path), {"take": take}) for take, path in enumerate(paths)))
    with running_box(folder, settings="[library]\ncache_mb = 20") as box, stalled_subscribers(box):
        daemon = psutil.Process(box.process.pid)
        for number, path in enumerate(paths, 1):
            box.dance(path, 60)
            if number in (SETTLED, count // 2, count):
                workers = sum(worker.memory_info().rss for worker in daemon.children())
                figure = f"{daemon.memory_info().rss / 1e6:.1f} MB, {daemon.num_fds()} files"
                row(f"daemon after {number} songs, two subscribers stalled", figure)
                row(
                    "  its workers; the cache",
                    f"{workers / 1e6:.0f} MB; {box.get('/api/status')['health']['cache_mb']} MB",
                )


def kills(folder: Path, count: int) -> None:
    """One kill in four falls during the start. The others fall among scans, precompute, and changes by the API."""
    songs, state, chance = folder / "songs", folder / "state", random.Random(0)
    content = write_song(song := songs / "song.wav", seconds=8).read_bytes()
    id, lost = song_id(song), 0
    heard: set[tuple[str]] = set()
    told = {"setting": 0, "take": 0, "label": 0}  # the last of each that the box acknowledged
    for kill in range(count):
        for number in range(5 * kill, 5 * kill + 5):
            (songs / f"{number}.wav").write_bytes(content + bytes(number + 1))
        if kill % 4 == 0:
            arguments = ["serve", "--songs", songs, "--state", state, "--port", "0", "--zmq", "tcp://127.0.0.1:*"]
            with subprocess.Popen([BANWU, *map(str, arguments)], stdout=subprocess.DEVNULL) as starting:
                kill_all(starting.pid, chance.uniform(0, 1))
        else:
            with running_box(folder) as box:  # it raises if the box does not start
                (killer := threading.Thread(target=kill_all, args=[box.process.pid, chance.uniform(0, 4)])).start()
                with suppress(httpx.TransportError):
                    keep_changing(box, song, told)
                killer.join()
        (live := LiveSettings(SettingsFile(state), state)).refresh()
        decided = decided_for(live.store, id)
        kept = {
            "setting": int((*live.in_force.never_dance, "0")[0]),
            "take": decided.take,
            "label": round((decided.labels.downbeat or 0) * 1e4),
        }
        now_heard = (
            set(Catalogue(state).file.rows("SELECT song FROM hearings WHERE data NOTNULL")) if state.exists() else set()
        )
        lost += sum(kept[name] < told[name] for name in told) + len(heard - now_heard)
        heard = now_heard
    with closing(sqlite3.connect(state / "catalogue.sqlite")) as database:
        (verdict,) = database.execute("PRAGMA integrity_check").fetchone()
        (blamed,) = database.execute("SELECT count(*) FROM hearings WHERE error NOTNULL").fetchone()
    row(f"{count} kills: changes acknowledged; songs heard", f"{sum(told.values())}; {len(heard)}")
    row("  lost; songs wrongly failed; files set aside", f"{lost}; {blamed}; {len(list(state.glob('*.damaged')))}")
    row("  the catalogue's integrity", verdict)


def keep_changing(box: RunningBox, song: Path, told: dict[str, int]) -> None:
    id = box.post("/api/queue", path=str(song))["song"]["id"]
    while True:
        for _ in range(10):
            box.patch("/api/settings", never_dance=[str(told["setting"] + 1)])
            told["setting"] += 1
        box.post(f"/api/songs/{id}/take", take=told["take"] + 1)
        told["take"] += 1
        box.patch(f"/api/songs/{id}/labels", downbeat=(told["label"] + 1) / 1e4)
        told["label"] += 1
        time.sleep(0.3)  # or precompute, which makes way, would never run


def kill_all(pid: int, after: float) -> None:
    time.sleep(after)
    for process in (daemon := psutil.Process(pid), *daemon.children()):
        with suppress(psutil.NoSuchProcess):
            process.kill()
