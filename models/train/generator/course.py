"""One library's lessons on one set of songs, kept in a folder with the runs that learn them."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from banwu.errors import BanwuError
from banwu.files import make_folder, replacing
from banwu.fingerprint import fingerprint
from banwu.library.grooves import calls_for_grooves
from banwu.library.move import MoveLibrary
from banwu.music.analysis import Analysis
from banwu.music.style import prototypes

from .examples import Examples, examples_of
from .learning import Recipe, train
from .lessons import Lesson, captured, choreographed, set_to_music
from .ship import ship

PEOPLES_SHARE = 0.7  # of the lessons drawn; people's movement is far richer than the written moves, and slower to learn


@dataclass(frozen=True, eq=False)
class Course:
    folder: Path
    examples: Examples

    @staticmethod
    def of(library: MoveLibrary, songs: dict[str, Analysis], work: Path, people: MoveLibrary | None) -> "Course":
        """Where there are `people`, they alone teach the music that calls for grooves."""
        if not songs:
            raise BanwuError("there is no song to learn on: each must be a recording of 45 s or more")
        named = msgspec.msgpack.encode((prototypes().model, list(songs), library.moves, people and people.moves))
        folder = work / "generator" / fingerprint([named, library.frames.tobytes()])
        if not (path := folder / "examples.npz").exists():
            make_folder(folder)
            examples = _examples(library, songs, people)
            with replacing(path) as scratch:
                np.savez(scratch, **vars(examples))
        return Course(folder, Examples(**np.load(path)))

    def trained(self, recipe: Recipe) -> bytes:
        """The int8 ONNX file."""
        path = self.folder / f"{recipe.name}.onnx"
        ship(train(self.examples, recipe, self.folder), path.with_suffix(".float32.onnx"), path)
        return path.read_bytes()


def _examples(library: MoveLibrary, songs: dict[str, Analysis], people: MoveLibrary | None) -> Examples:
    lessons = [*choreographed(library, songs.items()), *captured(library)]
    if people is None:
        print(f"{len(lessons)} lessons on {len(songs)} songs", flush=True)
        return examples_of(library, lessons)
    written = [lesson for lesson in lessons if not _is_for_people(lesson)]
    danced = list(set_to_music(people, [lesson.cue for lesson in lessons if _is_for_people(lesson)]))
    print(
        f"{len(written)} written lessons, and {len(danced)} of {len(people.moves)} people's phrases, "
        f"on {len(songs)} songs",
        flush=True,
    )
    return examples_of(library, written).joined(examples_of(people, danced), PEOPLES_SHARE)


def _is_for_people(lesson: Lesson) -> bool:
    return calls_for_grooves(lesson.cue.meter, lesson.cue.style, lesson.cue.section)
