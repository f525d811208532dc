"""A library that also holds the phrases that are generated for one dance."""

import re
from collections.abc import Iterable

import numpy as np

from banwu.errors import BanwuError
from banwu.library.clip_file import Clip, decode_clip, encode_clip
from banwu.library.move import Move, MoveLibrary, Window
from banwu.motion.placing import expanded
from banwu.motion.rig import Rig

FIRST, PAGE = 1 << 32, 1 << 16  # a phrase's frames are numbered from its own page, far past any library's
LARGEST = 1 << 17  # bytes of a phrase, packed or not; four times the longest that is generated
_NAME = re.compile(r"[\w-]{1,64}")  # it becomes a file's


def decode_phrase(content: bytes) -> Clip:
    phrase = decode_clip(content, LARGEST)
    if (
        len(phrase.moves) != 1
        or phrase.moves[0].window != Window(0, 0, 0, 0)
        or not _NAME.fullmatch(phrase.moves[0].name)
    ):
        raise BanwuError("is not one generated phrase")
    return phrase


class LibraryWithPhrases(MoveLibrary):
    """Phrases can be looked up and posed as moves, but are not among `moves`."""

    def __init__(self, library: MoveLibrary, phrases: Iterable[bytes] = ()) -> None:
        super().__init__(
            library.moves, library.frames, library.version, library.captured_frames, library.pins, library.generator
        )
        self.phrases: dict[str, tuple[Move, Clip]] = {}
        self._library = library
        self._pages: list[np.ndarray] = []
        for phrase in phrases:
            self.add(decode_phrase(phrase))

    @staticmethod
    def alone(phrases: Iterable[bytes]) -> "LibraryWithPhrases":
        """With no library behind it, so that the phrases are its `moves`."""
        phrases, no_frames = tuple(phrases), Rig.blank(0).values
        numbered = LibraryWithPhrases(MoveLibrary((), no_frames, ""), phrases).phrases
        return LibraryWithPhrases(MoveLibrary(tuple(move for move, _ in numbered.values()), no_frames, ""), phrases)

    def add(self, phrase: Clip) -> Move:
        """`phrase` has one move, which faces the audience from the origin as it is stored."""
        move = next(phrase.numbered(FIRST + PAGE * len(self._pages), 0))
        self._pages.append(phrase.frames)
        self.phrases[move.name] = move, phrase
        return move

    def encoded(self, names: Iterable[str]) -> tuple[bytes, ...]:
        """Those of the named moves that are phrases, once each."""
        return tuple(encode_clip(self.phrases[name][1]) for name in dict.fromkeys(names) if name in self.phrases)

    def __getitem__(self, name: str) -> Move:
        return self.phrases[name][0] if name in self.phrases else self._library[name]

    def poses(self, frames: np.ndarray, mirrored: np.ndarray | bool) -> Rig:
        own = frames >= FIRST
        if not own.any():
            return self._library.poses(frames, mirrored)
        rig = Rig.blank(len(frames))
        rig.values[~own] = self._library.poses(frames[~own], False).values
        pages, rows = np.divmod(frames[own] - FIRST, PAGE)
        used, which = np.unique(pages, return_inverse=True)
        stored = [self._pages[page] for page in used]
        rig.values[own] = expanded(np.concatenate(stored)[np.cumsum([0, *map(len, stored)])[which] + rows]).values
        rig.mirror(mirrored)
        return rig
