"""The real recordings: where each lies, what people say of it, and which split it is in."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .split import Split, artist_split, gtzan_split, jku_split, singer_split, waltz_split

FOLDERS = ("gtzan", "gtzan-more", "jku", "mir1k", "mir1k/backing", "moods4q", "moods5", "waltz")


@dataclass(frozen=True)
class Recording:
    path: Path
    collection: str  # one of FOLDERS, with both parts of GTZAN as "gtzan"
    split: Split
    genres: tuple[str, ...] = ()  # in its collection's own words
    mood: str = ""  # likewise

    @property
    def name(self) -> str:
        return f"{self.collection}/{self.path.stem}"


def list_recordings(data: Path, split: Split) -> list[Recording]:
    return [recording for recording in _all_recordings(data / "music") if recording.split == split]


def _all_recordings(music: Path) -> Iterator[Recording]:
    for path in sorted(music.glob("gtzan*/*.opus")):
        yield Recording(path, "gtzan", gtzan_split(path.stem), (path.stem.partition("_")[0],))
    splits = {"jku": jku_split, "mir1k": singer_split, "mir1k/backing": singer_split, "waltz": waltz_split}
    for collection, split_of in splits.items():
        for path in sorted((music / collection).glob("*.opus")):
            yield Recording(path, collection, split_of(path.stem))
    for collection in ("moods4q", "moods5"):
        with (music / collection / "labels.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                genres = tuple(row["genres"].split(", ")) if "genres" in row else ()
                path = music / collection / row["file"]
                yield Recording(path, collection, artist_split(row["artist"]), genres, row["mood_class"])
