"""The TOML that a choreographer writes. See docs/moves.md."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from banwu.chinese import HAN
from banwu.errors import BanwuError, FileError
from banwu.library.move import Character, Role, Tags
from banwu.tag_words import GENRE_WORDS, METER_WORDS, SECTION_WORDS, STYLE_WORDS, look_up
from banwu.terms import LABELS, METERS, STYLES, Genre, Label, Meter, Style
from banwu.text import decode_text, parse_toml, plain

FORMAT = 1
MOST_COUNTS = 256
LONGEST_PHRASE = 40  # characters of one of a gesture's words

Number = Annotated[float, Meta(ge=-400, le=400)]  # centimetres or degrees
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Tempo = Annotated[float, Meta(ge=10, le=400)]  # counts a minute
Share = Annotated[float, Meta(ge=0, le=1)]
Phrase = Annotated[str, Meta(min_length=1, max_length=LONGEST_PHRASE)]

_TAG_WORDS: dict[str, Mapping[str, str]] = {
    "meters": METER_WORDS,
    "styles": STYLE_WORDS,
    "sections": SECTION_WORDS,
    "genres": GENRE_WORDS,
}
_BETWEEN_TAGS = re.compile(r"[\s,;、]+")
_BETWEEN_PHRASES = re.compile(rf"[,;、\n]|(?<=[{HAN}])\s|\s(?=[{HAN}])")  # English ones have spaces


class ArmPose(Struct, frozen=True, forbid_unknown_fields=True):
    """The left arm; the right one mirrors it."""

    wrist: Triple  # on the body at rest: out from the middle, up from the floor, forward
    elbow: str
    palm: str
    fingers: str = ""  # by default, along the forearm
    hand: str = "relaxed"
    on: Literal["chest", "hips", "head"] = "chest"  # the part that carries the wrist with it
    exact: bool = False  # the hand touches something, so it neither trails nor overshoots


class BodyPose(Struct, frozen=True, forbid_unknown_fields=True):
    """Poses add up. Angles are pitch (forward), yaw (to the left) and roll (the left side up)."""

    shift: Triple = (0, 0, 0)
    hips: Triple = (0, 0, 0)
    chest: Triple = (0, 0, 0)
    head: Triple = (0, 0, 0)
    shrug: Pair = (0, 0)
    knees: Pair = (0, 0)


class Footstep(Struct, frozen=True, forbid_unknown_fields=True):
    """Where the left foot goes; the right one mirrors it."""

    to: Pair | None = None  # out and forward from the other foot; by default, where it is
    fixed: bool = False  # `to` is along the stage, whichever way the dancer faces
    lift: Number = 0  # it stays this far off the floor
    heel: Number = 0  # degrees that the heel is raised; below 0, the toes are
    turn: Number = 8  # degrees that the toes point out
    weight: Share = 0.78  # of the body, on this foot
    arc: Number = 5  # height of the way there


class Face(Struct, frozen=True, forbid_unknown_fields=True):
    smile: Share = 0
    mouth: Share = 0
    eyes: tuple[Share, Share] = (0, 0)  # 1 is shut


class WrittenMove(Struct, frozen=True, forbid_unknown_fields=True):
    """One move: its tags, and a row of cells for each layer."""

    family: str = ""
    role: Role = "dance"
    meters: Annotated[tuple[Meter, ...], Meta(min_length=1)] = METERS[:1]
    styles: Annotated[tuple[Style, ...], Meta(min_length=1)] = STYLES
    sections: Annotated[tuple[Label, ...], Meta(min_length=1)] = LABELS
    character: Character = "distinct"
    genres: tuple[Genre, ...] = ()
    exclusive: bool = False
    words: tuple[Phrase, ...] = ()
    unless: tuple[Phrase, ...] = ()
    artistry: Share = 0.5
    tempo: tuple[Tempo, Tempo] | None = None
    feel: Literal["sharp", "bouncy", "smooth"] = "bouncy"
    trunk: Literal["filled", "exact"] = "filled"  # whether banwu fills out its key poses, or dances them as written
    every: Annotated[int, Meta(ge=1, le=4)] = 1  # counts to a cell
    stance: str = "apart"
    feet: str = "-"
    facing: str = "0"
    groove: str = "rest"
    body: str = "rest"
    head: str = "rest"
    arms: str = "low"
    face: str = "smile"

    def __post_init__(self) -> None:
        if self.tempo and self.tempo[0] > self.tempo[1]:
            raise ValueError("tempo: give the slowest first")
        if self.exclusive and not self.genres:
            raise ValueError("exclusive: name the `genres` that it is kept for")
        if (self.role == "gesture") != bool(self.words):
            raise ValueError('words: a move has them if, and only if, it has role = "gesture"')

    def tags(self, name: str, counts: int) -> Tags:
        shared = {tag: getattr(self, tag) for tag in Tags.__struct_fields__ if tag in self.__struct_fields__}
        shared["family"] = self.family or name
        return Tags(name=name, counts=counts, **shared)

    @property
    def loops(self) -> bool:
        return self.role in ("dance", "walk", "idle")


class _File(Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    arm: dict[str, Any] = {}
    body: dict[str, Any] = {}
    step: dict[str, Any] = {}
    face: dict[str, Any] = {}
    row: dict[str, str] = {}
    defaults: dict[str, Any] = {}
    move: dict[str, dict[str, Any]] = {}


T = TypeVar("T")


class Names(dict[str, T]):
    """Named things, which answer a wrong name with the nearest right one."""

    def __missing__(self, name: str) -> T:
        hints = [f"; did you mean {hint!r}?" for hint in get_close_matches(name, self, 1)]
        raise ValueError(f"{name!r} is not defined" + "".join(hints))


@dataclass(frozen=True)
class Definitions:
    """All that a pack's files define. A later pose or row replaces an earlier one of its name."""

    arms: Names[ArmPose] = field(default_factory=Names)
    bodies: Names[BodyPose] = field(default_factory=Names)
    steps: Names[Footstep] = field(default_factory=Names)
    faces: Names[Face] = field(default_factory=Names)
    rows: Names[str] = field(default_factory=Names)
    moves: dict[str, tuple[Path, WrittenMove]] = field(default_factory=dict)

    def add(self, path: Path, content: bytes) -> None:
        try:
            table = parse_toml(decode_text(content))
            if not content:
                raise ValueError("is empty")
            if table.get("format", FORMAT) != FORMAT:
                raise ValueError(f"it is in format {table['format']!r}, and this release reads format {FORMAT}")
            self._add(path, msgspec.convert(table, _File))
        except ValueError as error:
            raise FileError(path, str(error)) from error

    def _add(self, path: Path, file: _File) -> None:
        kinds: list[tuple[Names, dict[str, Any], type]] = [
            (self.arms, file.arm, ArmPose),
            (self.bodies, file.body, BodyPose),
            (self.steps, file.step, Footstep),
            (self.faces, file.face, Face),
            (self.rows, file.row, str),
        ]
        for names, entries, kind in kinds:
            names.update({name.lower(): _convert(name, entry, kind) for name, entry in entries.items()})
        for name, entry in file.move.items():
            if name in self.moves:
                raise ValueError(f"{name}: {self.moves[name][0].name} has a move of that name too")
            self.moves[name] = path, _convert(name, _with_lists(name, file.defaults | entry), WrittenMove)


def _with_lists(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    """A list may be written as one string, and a tag's values in Chinese."""
    listed = dict(entry)
    for key in ("words", "unless"):
        if key in entry:
            listed[key] = _items(entry[key], _BETWEEN_PHRASES)
    for key, words in _TAG_WORDS.items():
        if key in entry:
            try:
                values = [look_up(item, words, key.removesuffix("s")) for item in _items(entry[key], _BETWEEN_TAGS)]
            except BanwuError as error:
                raise ValueError(f"{name}: {key}: {error}") from error
            listed[key] = list(dict.fromkeys(values))
    return listed


def _items(written: object, separator: re.Pattern[str]) -> list[str]:
    texts = written if isinstance(written, list) else [written]
    items = (item.strip() for text in texts for item in separator.split(plain(str(text))))
    return [item for item in items if item]


def _convert(name: str, entry: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(entry, kind)
    except msgspec.ValidationError as error:
        raise ValueError(f"{name}: {error}") from error
