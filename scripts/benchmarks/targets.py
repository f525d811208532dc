"""The headline figures, with the baseline in the same run."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import banwu
from banwu.box.songs.scan import SETTLE
from scripts.benchmarks import peers
from scripts.benchmarks.inputs import CLIP, SONG, Input, copies, mp3, timed_songs
from scripts.benchmarks.timing import (
    BANWU,
    against_limit,
    apart,
    command,
    heading,
    on_cores,
    row,
    scratch,
    span,
    wall_seconds,
)
from tests.running_box import running_box

SHARE = 0.5  # of the baseline's time and memory
MOST_MB = 500  # for a song as long as the medley
PROMPT_MS = 200  # for a command that only answers a question
SCALING = 1.8  # the least that a second core should multiply the speed by
BATCH, LIBRARY = 72, 30_000  # songs that are timed, and that the hours are for


def main() -> None:
    with scratch() as folder:
        command(BANWU, "dance", mp3(CLIP), "-o", folder / "first.dance")  # fills the caches that an install fills
        _precompute(folder)
        _prompt(folder)
        with on_cores(1):
            _songs(folder / "out.dance", timed_songs())


def _precompute(folder: Path) -> None:
    copies(mp3(SONG), folder / "library", BATCH)
    time.sleep(SETTLE)  # a library is not still being copied
    heading(f"`precompute`, {BATCH} MP3s of 4 minutes", "wall", "CPU", f"{LIBRARY:,} songs", "× one core")
    walls = []
    for cores in range(1, min(len(os.sched_getaffinity(0)), 2) + 1):
        with on_cores(cores):
            wall, cpu, _ = command(BANWU, "precompute", folder / "library", "--state", folder / f"state{cores}")
        walls.append(wall)
        gain, hours = walls[0] / wall, f"{wall / BATCH * LIBRARY / 3600:.1f} hours"
        scales_badly = cores > 1 and gain < SCALING
        scaling = f"{gain:.2f}, under the limit of {SCALING}" if scales_badly else f"{gain:.2f}"
        row("two cores" if cores > 1 else "one core", span(wall), span(cpu), hours, scaling)


def _prompt(folder: Path) -> None:
    heading("A new process", "wall")
    with running_box(folder, "--songs", folder / "library", settings="[library]\nprecompute = false") as box:
        box.post("/api/queue?wait=true", path=str(next((folder / "library").iterdir())))
        for name, *options in (("--help",), ("status", "--state", box.state)):
            wall = command(BANWU, name, *options, runs=5).wall
            row(f"`banwu {name}`", against_limit(wall * 1000, PROMPT_MS, " ms"))


def _songs(output: Path, songs: list[Input]) -> None:
    def compared(song: Input, ours: float, theirs: float, floor: float) -> None:
        row(song.title, span(ours), span(theirs), span(floor), against_limit(ours / theirs, SHARE))

    works = (partial(_control_file, output), peers.librosa_analysis, peers.decode)
    warm = [apart(_warm, work, songs) for work in works]
    heading("Song → control file, warm, one core", "banwu", "librosa", "decoding alone", "× librosa")
    for song, ours, theirs, floor in zip(songs, *warm, strict=True):
        compared(song, ours, theirs, floor)

    heading("`banwu dance` as a new process, one core", "banwu", "librosa", "decoding alone", "× librosa")
    peaks = []
    for song in songs:
        made = command(BANWU, "dance", song.path, "-o", output, runs=song.runs)
        baseline = peers.librosa_process(song.path, song.runs)
        compared(song, made.wall, baseline.wall, peers.ffmpeg_process(song.path, song.runs).wall)
        peaks.append((song, made.peak, baseline.peak))

    heading("Peak memory of those processes", "banwu", "librosa", "× librosa")
    for song, ours, theirs in peaks:
        row(song.title, against_limit(ours, MOST_MB, " MB"), f"{theirs:.0f} MB", against_limit(ours / theirs, SHARE))


def _control_file(output: Path, song: Path) -> None:
    banwu.export(banwu.choreograph(banwu.analyze(song)), output)


def _warm(work: Callable[[Path], object], songs: list[Input]) -> list[float]:
    """Wall time, since librosa has another process decode a video."""
    work(songs[0].path)
    return [wall_seconds(partial(work, song.path), song.runs) for song in songs]
