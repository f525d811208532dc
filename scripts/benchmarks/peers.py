"""What banwu is measured against: other tools on the same work, and decoding alone, which is the floor."""

import runpy
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from scripts.benchmarks.timing import Cost, command

_TOOL = Path(__file__).parents[3] / "shared" / "tools" / "librosa_baseline.py"
BASELINE = _TOOL if _TOOL.exists() else Path(__file__).with_name("librosa_recipe.py")


def librosa_analysis(song: Path) -> None:
    """Beats and sections. It finds no downbeats and no style, and makes no dance."""
    with warnings.catch_warnings(action="ignore"):  # that it reads a video through a deprecated library
        _recipe()(str(song))


def librosa_process(song: Path, runs: int) -> Cost:
    """With -P, or this folder's modules would hide the standard library's."""
    return command(sys.executable, "-P", BASELINE, song, "--once", runs=runs)


def aubio_process(song: Path, runs: int) -> Cost:
    """Beats alone, in C."""
    return command("aubiotrack", "-i", song, runs=runs)


def assimp_process(motion: Path, output: Path, runs: int) -> Cost:
    """A motion file turned into a GLB, in C++."""
    return command("assimp", "export", motion, output, "-fglb2", runs=runs)


def decode(song: Path) -> None:
    """FFmpeg's decoder on the first audio track, with nothing done to its samples."""
    import av

    with av.open(song) as container:
        for packet in container.demux(audio=0):
            with suppress(av.InvalidDataError):
                packet.decode()


def ffmpeg_process(song: Path, runs: int) -> Cost:
    """The same, as a process."""
    return command("ffmpeg", "-nostdin", "-i", song, "-map", "0:a:0", "-f", "null", "-", runs=runs)


@cache
def _recipe() -> Callable[[str], object]:
    return runpy.run_path(str(BASELINE))["timed_analysis"]
