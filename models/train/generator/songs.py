"""The training songs, as the frozen style network and the rest of the analysis hear them."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from banwu.errors import FileError
from banwu.files import make_folder, replacing
from banwu.music.analysis import Analysis
from banwu.music.hearing.hear import Hearing, hear_bands, hearing_version
from banwu.music.identity import song_id
from banwu.music.karaoke.sidecars import RECORDING_SUFFIXES
from banwu.music.song import analyze

from ..clips import Clip, bands_of, clip_of, load_clip, read_sound
from ..excerpts import EXCERPT, Excerpt, excerpts
from ..places import Places
from ..recordings import list_recordings
from ..synthetic.sets import make_arranged_set

ARRANGED_SHARE = 0.2  # of the arrangements that can be rendered
RECORDING_STEP = 4  # one training recording in so many
MOST_OWN_SONGS = 1000

Songs = Iterator[tuple[str, Analysis]]


def training_songs(places: Places) -> Songs:
    """For the shipped network: some of the music that the other networks train on."""
    for path in make_arranged_set(places, ARRANGED_SHARE):
        yield path.stem, _analysed(places.work, path.stem, load_clip, path)
    recordings = list_recordings(places.data, "train")[::RECORDING_STEP]
    yield from _recorded(places.work, ((each.name.replace("/", "-"), each.path, 0.0) for each in recordings))


def own_songs(folder: Path, work: Path) -> Songs:
    """Of a large library, an even sample. Each goes by its content, since discs repeat each other's names."""
    paths = recordings_in(folder)
    return _recorded(work, excerpts(paths[:: len(paths) // (MOST_OWN_SONGS + 1) + 1], song_id))


def recordings_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in RECORDING_SUFFIXES)


def _recorded(work: Path, tracks: Iterable[Excerpt]) -> Songs:
    for name, path, start in tracks:
        try:
            yield name, _analysed(work, name, _excerpt, path, start)
        except FileError as error:
            print(f"passed over {error}", file=sys.stderr)


def _excerpt(path: Path, start: float) -> Clip:
    return clip_of(read_sound(path, start=start, seconds=EXCERPT))


def _analysed(work: Path, name: str, make: Callable[..., Clip], *arguments: Any) -> Analysis:
    if not (heard := work / "hearings" / hearing_version() / name).exists():
        make_folder(heard.parent)
        with replacing(heard) as scratch:
            scratch.write_bytes(hear_bands(bands_of(make(*arguments))).to_bytes())
    return analyze(heard, hearing=Hearing.from_bytes(heard.read_bytes()))
