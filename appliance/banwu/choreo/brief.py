"""The settings for one dance: its style, dancers, selector and banned moves."""

from msgspec import Struct

from banwu.errors import BanwuError
from banwu.terms import MOST_DANCERS, SELECTORS, STYLES, Selector, Style


class Brief(Struct, frozen=True, kw_only=True):
    style: Style | None = None  # forced; otherwise the song's likeliest among `styles`
    styles: tuple[Style, ...] = STYLES
    dancers: int = 1
    seed: int = 0
    selector: Selector | None = None  # by default `bars`, or `fill` for a song with no steady beat
    banned: tuple[str, ...] = ()  # names of moves
    song: str = ""  # the id of the song's content, by which a pack pins a routine to it
    aliases: tuple[str, ...] = ()  # the id of its recording, and the ids that its file had under other tags

    def __post_init__(self) -> None:
        if not 1 <= self.dancers <= MOST_DANCERS:
            raise BanwuError(f"dancers must be 1 to {MOST_DANCERS}, not {self.dancers}")
        for what, value, known in (("style", self.style, STYLES), ("selector", self.selector, SELECTORS)):
            if value is not None and value not in known:
                raise BanwuError(f"{what} must be one of {', '.join(known)}, not {value!r}")
