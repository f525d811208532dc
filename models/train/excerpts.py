"""The middles of recordings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from banwu.errors import FileError
from banwu.music.hearing.decode import open_audio

SHORTEST_TRACK = 45  # seconds; shorter files are jingles and sound effects
EXCERPT = 45  # seconds taken from the middle of a track

Excerpt = tuple[str, Path, float]  # a track's name and file, and the second at which its excerpt starts


def excerpts(paths: Iterable[Path], name_of: Callable[[Path], str]) -> Iterator[Excerpt]:
    for path in paths:
        duration = 0.0
        with suppress(FileError), open_audio(path) as audio:  # FFmpeg refuses a few of them
            duration = audio.stated_duration
        if duration >= SHORTEST_TRACK:
            yield name_of(path), path, (duration - EXCERPT) / 2
