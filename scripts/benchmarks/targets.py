"""The headline targets, met or missed, with the baseline in the same run."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import banwu
from banwu.box.songs.scan import SETTLE
from scripts.benchmarks import peers
from scripts.benchmarks.inputs import CLIP, MEDLEY, SONG, Input, copies, mp3, timed_songs
from scripts.benchmarks.timing import (
    BANWU,
    apart,
    command,
    heading,
    on_cores,
    row,
    scratch,
    span,
    verdict,
    wall_seconds,
)
from tests.running_box import running_box

SHARE = 0.5  # of the baseline's time and memory
MEDLEY_MB = 500
PROMPT = 0.2  # seconds
SCALING = 1.8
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
    heading(f"`precompute`, {BATCH} MP3s of 4 minutes", "wall", "CPU", f"{LIBRARY:,} songs", "× one core", "target")
    walls = []
    for cores in range(1, min(len(os.sched_getaffinity(0)), 2) + 1):
        with on_cores(cores):
            wall, cpu, _ = command(BANWU, "precompute", folder / "library", "--state", folder / f"state{cores}")
        walls.append(wall)
        gain, hours = walls[0] / wall, f"{wall / BATCH * LIBRARY / 3600:.1f} hours"
        judged = (f"{gain:.2f}", f"≥ {SCALING}: {verdict(gain >= SCALING)}") if cores > 1 else ("", "")
        row("two cores" if cores > 1 else "one core", span(wall), span(cpu), hours, *judged)


def _prompt(folder: Path) -> None:
    heading("A new process", "wall", "target")
    with running_box(folder, "--songs", folder / "library", settings="[library]\nprecompute = false") as box:
        box.post("/api/queue?wait=true", path=str(next((folder / "library").iterdir())))
        for name, *options in (("--help",), ("status", "--state", box.state)):
            wall = command(BANWU, name, *options, runs=5).wall
            row(f"`banwu {name}`", span(wall), f"≤ {PROMPT} s: {verdict(wall <= PROMPT)}")


def _songs(output: Path, songs: list[Input]) -> None:
    def compared(song: Input, ours: float, theirs: float, shown: Callable[[float], str], *floor: str) -> None:
        judged = f"≤ {SHARE}: {verdict(ours <= SHARE * theirs)}"
        row(song.title, shown(ours), shown(theirs), *floor, f"{ours / theirs:.2f}", judged)

    def megabytes(peak: float) -> str:
        return f"{peak:.0f} MB"

    works = (partial(_control_file, output), peers.librosa_analysis, peers.decode)
    warm = [apart(_warm, work, songs) for work in works]
    heading("Song → control file, warm, one core", "banwu", "librosa", "decoding alone", "× librosa", "target")
    for song, ours, theirs, floor in zip(songs, *warm, strict=True):
        compared(song, ours, theirs, span, span(floor))

    heading("`banwu dance` as a new process, one core", "banwu", "librosa", "decoding alone", "× librosa", "target")
    peaks = []
    for song in songs:
        made = command(BANWU, "dance", song.path, "-o", output, runs=song.runs)
        baseline = peers.librosa_process(song.path, song.runs)
        compared(song, made.wall, baseline.wall, span, span(peers.ffmpeg_process(song.path, song.runs).wall))
        peaks.append((song, made.peak, baseline.peak))

    heading("Peak memory of those processes", "banwu", "librosa", "× librosa", "target")
    for song, ours, theirs in peaks:
        compared(song, ours, theirs, megabytes)
        if song.seconds >= MEDLEY:
            row(song.title, megabytes(ours), "", "", f"≤ {MEDLEY_MB} MB: {verdict(ours <= MEDLEY_MB)}")


def _control_file(output: Path, song: Path) -> None:
    banwu.export(banwu.choreograph(banwu.analyze(song)), output)


def _warm(work: Callable[[Path], object], songs: list[Input]) -> list[float]:
    """Wall time, since librosa has another process decode a video."""
    work(songs[0].path)
    return [wall_seconds(partial(work, song.path), song.runs) for song in songs]
