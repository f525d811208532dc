"""The words that songs, moves and dances share. Times are seconds on the song's own clock."""

from typing import Literal, get_args

from msgspec import Struct

Style = Literal["lyrical", "energetic", "tender", "rock", "rap"]
Label = Literal["intro", "verse", "chorus", "bridge", "interlude", "outro"]
Meter = Literal["4/4", "3/4", "3/8"]
Genre = Literal["classical-chinese", "square-dance", "idol", "slow-disco", "latin"]  # with dances of their own
Selector = Literal["bars", "fill", "fill-greedy", "generate"]
Singer = Literal["", "male", "female", "both", "1", "2"]  # unknown, by a duet's marks, or by the order of its voices
GuestControl = Literal["dancing", "avatar", "dancers", "style", "take", "cheer", "birthday"]

STYLES: tuple[Style, ...] = get_args(Style)
SOFT_STYLES: tuple[Style, ...] = ("lyrical", "tender")
LABELS: tuple[Label, ...] = get_args(Label)
METERS: tuple[Meter, ...] = get_args(Meter)
SELECTORS: tuple[Selector, ...] = get_args(Selector)
BEATS_PER_BAR: dict[Meter, int] = {"4/4": 4, "3/4": 3, "3/8": 3}
EMBEDDING_SIZE = 32
MOST_DANCERS = 7
LONGEST_SONG = 2 * 3600  # seconds


class Section(Struct, frozen=True):
    start: float
    end: float
    label: Label
    theme: int  # sections of one theme are the same music returning


class Syllable(Struct, frozen=True):
    start: float
    end: float
    text: str  # with its spaces, so that a line's syllables join into its text


class LyricLine(Struct, frozen=True):
    """A sung line. Where the source times whole lines only, it has one syllable."""

    syllables: tuple[Syllable, ...]
    singer: Singer = ""

    @property
    def start(self) -> float:
        return self.syllables[0].start

    @property
    def end(self) -> float:
        return self.syllables[-1].end

    @property
    def text(self) -> str:
        return "".join(syllable.text for syllable in self.syllables)
