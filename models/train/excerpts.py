"""The middles of recordings, such as those of Debian's games."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from banwu.errors import FileError
from banwu.music.decode import open_audio

SHORTEST_TRACK = 45  # seconds; shorter files are jingles and sound effects
EXCERPT = 45  # seconds taken from the middle of a track


def excerpts(paths: Iterable[Path]) -> Iterator[tuple[str, Path, float]]:
    """Each track's name and file, and the second at which its excerpt starts."""
    for path in paths:
        duration = 0.0
        with suppress(FileError), open_audio(path) as audio:  # FFmpeg refuses a few of them
            duration = audio.stated_duration
        if duration >= SHORTEST_TRACK and path.stem != "guitar":  # a guitar stem is no whole mix
            yield f"{path.parent.name} {path.stem}", path, (duration - EXCERPT) / 2
