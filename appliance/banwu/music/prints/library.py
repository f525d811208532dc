"""The songs that a finder knows."""

from collections.abc import Collection, Mapping
from typing import Protocol

from banwu.music.prints.index import LandmarkIndex
from banwu.music.prints.songprint import Print


class PrintLibrary(Protocol):
    def index(self) -> LandmarkIndex:
        """The landmarks of every song that has been printed so far."""

    def prints_of(self, songs: Collection[str]) -> Mapping[str, Print]:
        """Songs that have left the library since they were indexed are left out."""


class MemoryLibrary:
    """A few prints that are kept nowhere else."""

    def __init__(self, prints: Mapping[str, Print] | None = None) -> None:
        self._prints = dict(prints or {})
        self._index = LandmarkIndex()
        self._index.add([(song, printed.landmarks) for song, printed in self._prints.items()])

    def add(self, song: str, printed: Print) -> None:
        self._prints[song] = printed
        self._index.add([(song, printed.landmarks)])

    def index(self) -> LandmarkIndex:
        return self._index

    def prints_of(self, songs: Collection[str]) -> Mapping[str, Print]:
        return {song: self._prints[song] for song in songs}
