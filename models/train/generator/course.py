"""One library's lessons on one set of songs, kept in a folder with the runs that learn them."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from banwu.errors import BanwuError
from banwu.files import make_folder, replacing
from banwu.fingerprint import fingerprint
from banwu.library.move import MoveLibrary
from banwu.music.analysis import Analysis
from banwu.music.style import prototypes

from .examples import Examples, examples_of
from .learning import Recipe, train
from .lessons import captured, choreographed
from .ship import ship

COPIES = 2  # of each lesson, with other arms


@dataclass(frozen=True, eq=False)
class Course:
    folder: Path
    examples: Examples

    @staticmethod
    def of(library: MoveLibrary, songs: dict[str, Analysis], work: Path) -> "Course":
        if not songs:
            raise BanwuError("there is no song to learn on: each must be a recording of 45 s or more")
        named = msgspec.msgpack.encode((prototypes().model, list(songs), library.moves))
        folder = work / "generator" / fingerprint([named, library.frames.tobytes()])
        if not (path := folder / "examples.npz").exists():
            make_folder(folder)
            lessons = [*choreographed(library, songs.items()), *captured(library)]
            print(f"{len(lessons)} lessons on {len(songs)} songs", flush=True)
            with replacing(path) as scratch:
                np.savez(scratch, **vars(examples_of(library, lessons * COPIES)))
        return Course(folder, Examples(**np.load(path)))

    def trained(self, recipe: Recipe) -> bytes:
        """The int8 ONNX file."""
        path = self.folder / f"{recipe.name}.onnx"
        ship(train(self.examples, recipe, self.folder), path.with_suffix(".float32.onnx"), path)
        return path.read_bytes()
