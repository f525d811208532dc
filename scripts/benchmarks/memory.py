"""The most memory that a box ever takes: with the longest song, and as the hub of a large venue."""

import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import msgspec
import psutil

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.decisions.exchange import Answer, Offer
from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.hub.messages import Page, decode
from banwu.music.hearing.hear import hearing_version
from banwu.music.labels import Mark
from banwu.terms import LONGEST_SONG
from scripts.benchmarks.inputs import mp3
from scripts.benchmarks.timing import heading, limited_row, row, scratch, span, wall_seconds
from tests.running_box import RunningBox, running_box, until

DAEMON_LIMIT, WORKER_LIMIT = 150, 700  # MB
LABELLED_SONGS, ROOMS = 30_000, 40
HEARINGS, HEARING_BYTES = 300, 80_000  # enough pages to keep all rooms asking at once
PATIENCE = 900  # seconds for a two-hour song to be heard and danced


def main() -> None:
    with scratch() as folder:
        medley(folder)
    with scratch() as folder:
        venue(folder)


def medley(folder: Path) -> None:
    heading("A song of 119 minutes, with seven dancers", "peak")
    song = mp3(LONGEST_SONG - 60)
    with running_box(folder, "--songs", song, settings="dancers = 7\n[library]\nprecompute = false") as box:
        box.http.timeout = httpx.Timeout(PATIENCE)
        id = box.dance(song, position=60)["id"]
        _report_peaks("dancing", box)
        for style in ("tender", "rock"):
            box.patch(f"/api/songs/{id}/labels", style=style)
            until(lambda style=style: box.timeline()["style"] == style)
        _report_peaks("after two changes of label", box)
        for start in (0, 1800, 3600, 7000):
            box.http.get(f"/api/songs/{id}/frames?start={start}&seconds=30").raise_for_status()
            box.get(f"/api/songs/{id}/timeline")
        _report_peaks("after four previews", box)


def venue(folder: Path) -> None:
    """One room is a real box. The others ask as a room does, and keep nothing."""
    heading(f"A hub with {LABELLED_SONGS:,} labelled songs, and {ROOMS} rooms", "figure")
    (songs := folder / "songs").mkdir()
    store = _stock_hub(folder / "state")
    with running_box(folder) as hub, ThreadPoolExecutor(ROOMS) as rooms:
        settings = f"[hub]\nurl = '{hub.url}'\npoll_seconds = 1"
        with running_box(folder / "room", "--songs", songs, settings=settings) as room:
            started = time.perf_counter()
            offers = [offer for offer, _ in rooms.map(partial(_fetch_records, hub.url), [Offer()] * (ROOMS - 1))]
            list(rooms.map(_fetch_hearings, [hub.url] * (ROOMS - 1)))
            revision = store.read(RecordTable.revision, 0)
            until(lambda: Store(room.state).read(RecordTable.revision, 0) == revision)
            row("every room fetches everything, all at once", span(time.perf_counter() - started))
            decide(store, Change(_song_id(7), {"tempo": 99}))
            fetched = max(size for _, size in rooms.map(partial(_fetch_records, hub.url), offers))
            row("a room's next call, after one change of label", f"{fetched} bytes")
            row("`PATCH /api/settings` on the hub", span(wall_seconds(partial(hub.patch, "/api/settings", dancers=2))))
            _report_peaks("the hub", hub)
            _report_peaks("a room", room)


def _stock_hub(state: Path) -> Store:
    sections = [Mark(20.0 * number, "chorus" if number % 2 else "verse") for number in range(10)]
    labels = {"style": "rock", "tempo": 120, "sections": sections, "seconds": 200.0}
    changes = [
        Change(
            _song_id(number), labels | {"name": f"/songs/歌手-第{number}首歌.mkv", "recording": _song_id(-number - 1)}
        )
        for number in range(LABELLED_SONGS)
    ]
    decide(store := Store(state), *changes)
    version = hearing_version()
    Catalogue(state).keep_note("hearing", version)
    Catalogue(state).keep(*(Outcome(_song_id(n), version, None, os.urandom(HEARING_BYTES)) for n in range(HEARINGS)))
    return store


def _song_id(number: int) -> str:
    return hashlib.blake2b(str(number).encode(), digest_size=16).hexdigest()


def _fetch_records(url: str, offer: Offer) -> tuple[Offer, int]:
    """The offer that the room would make next, and the bytes that it got."""
    size, more = 0, True
    with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
        while more:
            content = client.post("/api/hub/records", content=msgspec.msgpack.encode(offer)).raise_for_status().content
            answer = decode(content, Answer)
            offer, size, more = Offer(after=answer.last, receipt=answer.receipt), size + len(content), answer.more
    return offer, size


def _fetch_hearings(url: str) -> None:
    after, last = -1, 0
    with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
        while last > after:
            after, last = last, decode(client.get("/api/hub/hearings", params={"after": last}).content, Page).last


def _report_peaks(when: str, box: RunningBox) -> None:
    daemon = psutil.Process(box.process.pid)
    limited_row(f"{when}: the daemon", peak_mb(daemon), DAEMON_LIMIT, " MB")
    limited_row(f"{when}: its largest worker", max(map(peak_mb, daemon.children())), WORKER_LIMIT, " MB")


def peak_mb(process: psutil.Process) -> float:
    """The kernel's own high-water mark, which misses no moment."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("VmHWM")), default=0)
