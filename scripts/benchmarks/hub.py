"""A new room takes in a hub's whole library. Both are real boxes, on loopback; it needs 7 GB of disk."""

import os
import random
import shutil
import time
from itertools import islice
from pathlib import Path

import psutil

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.hub.songs.publishing import HAS_ROOMS, publish_folder
from banwu.box.songs.scan import scan
from banwu.music.hearing.hear import hearing_version
from banwu.music.prints.song_files import print_song
from scripts.benchmarks.inputs import SONG, mp3
from scripts.benchmarks.memory import DAEMON_LIMIT, HEARING_BYTES, peak_mb
from scripts.benchmarks.print_filler import synthetic_prints
from scripts.benchmarks.search import ARTISTS, COMMON_CHARACTERS
from scripts.benchmarks.timing import cpu_seconds, heading, limited_row, row, scratch, span, wall_seconds
from tests.running_box import RunningBox, running_box, until

SONGS, LIMIT = 30_000, 120  # and the seconds in which a room must have them
LYRIC_LINES, LINE_CHARACTERS = 50, 10
OUTCOMES_A_COMMIT = 500
ASKED_FOR = ".asked.mp3"  # no scan meets a hidden file


def main(songs: int = SONGS) -> None:
    heading(f"A new room takes in {songs:,} songs", "figure")
    with scratch() as folder:
        catalogue = _stock_hub(folder, songs)
        settings = "[library]\nprecompute = false\n[player]\nnumbers = '../numbers.csv'"
        with running_box(folder, settings=settings) as hub:
            until(lambda: catalogue.note("numbers"))
            hubs_start, started = _cpu_seconds_of(hub), time.perf_counter()
            with running_box(folder / "room", settings=f"[hub]\nurl = '{hub.url}'") as room:
                asked = wall_seconds(lambda: room.dance(ASKED_FOR))
                row("meanwhile, dancing a song that neither has heard", span(asked))
                gap = _wait_for_all(room, songs)
                limited_row("from its start until it has them all", time.perf_counter() - started, LIMIT, " s")
                row("99th percentile of its frames' gaps, at worst", f"{gap:.0f} ms")
                row("CPU time of the room, with its workers", span(_cpu_seconds_of(room)))
                row("CPU time of the hub, with its workers", span(_cpu_seconds_of(hub) - hubs_start))
                _check(room, songs)
                row("the room's catalogue", f"{Catalogue(room.state).file.path.stat().st_size / 1e6:,.0f} MB")
                for name, box in {"hub": hub, "room": room}.items():
                    limited_row(f"the {name}'s daemon", peak_mb(psutil.Process(box.process.pid)), DAEMON_LIMIT, " MB")
                row("listing the room's songs", span(wall_seconds(lambda: room.get("/api/songs"), 2)))
        look = cpu_seconds(lambda: publish_folder(catalogue, folder / "songs"), 1)
        row("CPU time of the hub's look for edited lyrics", span(look))


def _stock_hub(folder: Path, count: int) -> Catalogue:
    """The files are stand-ins. Their names, lyrics, numbers, hearings and prints are of a real song's size."""
    chance, songs = random.Random(0), folder / "songs"

    def words(length: int) -> str:
        return "".join(chance.choices(COMMON_CHARACTERS, k=length))

    artists, numbers = [words(3) for _ in range(ARTISTS * count // SONGS)], ["number,path"]
    for number in range(count):
        artist = chance.choice(artists)
        path = songs / artist / f"{artist}-{words(chance.randint(2, 7))}-{number}.mkv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(str(number))
        lines = (f"[{line // 15:02}:{line % 15 * 4:02}.00]{words(LINE_CHARACTERS)}\n" for line in range(LYRIC_LINES))
        path.with_suffix(".lrc").write_text("".join(lines))
        numbers.append(f"{number},{path}")
    (folder / "numbers.csv").write_text("\n".join(numbers))
    shutil.copy(mp3(SONG), songs / ASKED_FOR)
    (folder / "state").mkdir()
    catalogue = Catalogue(folder / "state", [songs])
    catalogue.keep_note("hearing", hearing_version())
    scan(catalogue, songs, settle=0)
    prints = synthetic_prints([print_song(mp3(SONG))], count)
    outcomes = (
        Outcome(
            song.id, hearing_version(), None, os.urandom(HEARING_BYTES), song.title, song.artist, song.id, (), stored
        )
        for song, stored in zip(catalogue.search(limit=count)[1], (each.to_stored() for _, each in prints), strict=True)
    )
    while batch := list(islice(outcomes, OUTCOMES_A_COMMIT)):
        catalogue.keep(*batch)
    catalogue.keep_note(HAS_ROOMS, "yes")
    publish_folder(catalogue, songs)
    return catalogue


def _wait_for_all(room: RunningBox, songs: int) -> float:
    """Hearings come last. Return the worst `gap_p99_ms` that the room's status gave meanwhile."""
    catalogue, gaps, deadline = Catalogue(room.state), [0.0], time.monotonic() + 10 * LIMIT
    hearings = "SELECT count(*) FROM hearings INDEXED BY outcomes"
    while catalogue.file.rows(hearings)[0][0] <= songs or not catalogue.numbers.get(str(songs - 1)):
        if time.monotonic() > deadline:
            raise SystemExit(f"the room has not caught up: {room.problems()}")
        time.sleep(1)
        gaps.append(room.get("/api/status")["health"]["gap_p99_ms"])
    return max(gaps)


def _check(room: RunningBox, songs: int) -> None:
    catalogue = Catalogue(room.state, with_hub=True)
    lists = ["prints", "numbers", "hub_songs WHERE length(lyrics)"]
    counts = [catalogue.census().heard, *(catalogue.file.rows(f"SELECT count(*) FROM {each}")[0][0] for each in lists)]
    if min(counts) < songs:
        raise SystemExit(f"of {songs} hearings, prints, numbers and lyrics, the room has {counts}")


def _cpu_seconds_of(box: RunningBox) -> float:
    daemon = psutil.Process(box.process.pid)
    return sum(sum(process.cpu_times()[:4]) for process in (daemon, *daemon.children()))
