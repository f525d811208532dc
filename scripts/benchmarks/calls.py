"""Every feature through Python, warm and in CPU time, on each song."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from banwu import Brief, analyze, choreograph, export, load_dance
from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.hear import Hearing
from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.song import listen
from banwu.stage.export_options import SUFFIXES, VIDEOS
from banwu.terms import MOST_DANCERS, SELECTORS
from scripts.benchmarks import peers
from scripts.benchmarks.inputs import Input, timed_songs
from scripts.benchmarks.timing import cpu_seconds, scratch, span, table

QUICK_SUFFIXES = [suffix for suffix in SUFFIXES if suffix not in VIDEOS]  # `stage` times a video by the frame


def main() -> None:
    with scratch() as folder:
        table("Python, warm, CPU time", {song.title: _column(song, folder) for song in timed_songs()})


def _column(song: Input, folder: Path) -> dict[str, object]:
    def timed(work: Callable[..., object], *arguments: object) -> str:
        return span(cpu_seconds(partial(work, *arguments), song.runs))

    path, stored = song.path, listen(song.path).to_bytes()
    analysis = analyze(path, hearing=Hearing.from_bytes(stored))
    cells: dict[str, object] = {
        "decoding alone": timed(peers.decode, path),
        "decoding to mono at 16 kHz": timed(_resampled, path),
        "`analyze`": timed(analyze, path),
        "`analyze`, from a stored hearing": timed(lambda: analyze(path, hearing=Hearing.from_bytes(stored))),
        "a stored hearing's size": _size(len(stored)),
    }
    for selector in SELECTORS:
        cells[f"`choreograph`, {selector}"] = timed(choreograph, analysis, Brief(selector=selector))
    cells[f"`choreograph`, {MOST_DANCERS} dancers"] = timed(choreograph, analysis, Brief(dancers=MOST_DANCERS))
    dance = choreograph(analysis)
    for file in (folder / f"out{suffix}" for suffix in QUICK_SUFFIXES):
        cells[f"`export` to `{file.suffix}`"] = f"{timed(export, dance, file)}, {_size(file.stat().st_size)}"
    return cells | {"`load_dance`": timed(load_dance, folder / "out.dance")}


def _resampled(song: Path) -> int:
    with open_audio(song) as audio:
        return sum(block.size for block in audio.blocks(SAMPLE_RATE, mono=True))


def _size(size: int) -> str:
    return f"{size / 1e3:.0f} KB" if size < 1e6 else f"{size / 1e6:.1f} MB"
