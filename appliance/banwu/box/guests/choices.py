"""What a party has chosen, and how that is laid over the venue's settings. None of it is ever stored."""

from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from banwu.box.state.config import Settings
from banwu.box.workers.requests import DanceRequest
from banwu.terms import GuestControl, Style

LIVE = "live"  # stands for the song while music that the box does not know is danced by ear
ROOM_SETTINGS: tuple[GuestControl, ...] = ("dancing", "avatar", "dancers")  # each control has its setting's name


@dataclass(frozen=True)
class Choices:
    """Whatever is None or missing is left to the venue. The dictionaries are replaced, and never changed."""

    dancing: bool | None = None
    avatar: str | None = None
    dancers: int | None = None
    styles: dict[str, Style] = field(default_factory=dict)  # by song
    takes: dict[str, int] = field(default_factory=dict)  # by song: how many after the venue's own

    def made(self) -> list[GuestControl]:
        """The controls whose choice stands in for the venue's."""
        of_songs: dict[GuestControl, object] = {"style": self.styles, "take": self.takes}
        return [*self._of_room(), *(control for control, chosen in of_songs.items() if chosen)]

    def settings(self, venue: Settings) -> Settings:
        return structs.replace(venue, **{str(name): value for name, value in self._of_room().items()})

    def live_settings(self, venue: Settings) -> Settings:
        return structs.replace(self.settings(venue), style=self.styles.get(LIVE, venue.style))

    def request(self, venues: DanceRequest) -> DanceRequest:
        brief, song = venues.brief, venues.song.id
        chosen = structs.replace(
            brief,
            dancers=self.dancers or brief.dancers,
            style=self.styles.get(song, brief.style),
            seed=brief.seed + self.takes.get(song, 0),
        )
        return replace(venues, brief=chosen)

    def with_style(self, song: str, style: Style | None) -> "Choices":
        others = {other: chosen for other, chosen in self.styles.items() if other != song}
        return replace(self, styles={**others, song: style} if style else others)

    def with_another_take(self, song: str) -> "Choices":
        return replace(self, takes={**self.takes, song: self.takes.get(song, 0) + 1})

    def yielding_to(self, venue: Settings, before: Settings) -> "Choices":
        """A choice lapses when the venue withdraws its control, changes the same setting, or switches its style off."""

        def stands(control: GuestControl) -> bool:
            return venue.guest_controls[control] and getattr(venue, control) == getattr(before, control)

        lapsed: dict[str, Any] = {control: None for control in ROOM_SETTINGS if not stands(control)}
        styles = {song: style for song, style in self.styles.items() if stands("style") and venue.styles[style]}
        return replace(self, **lapsed, styles=styles, takes=self.takes if venue.guest_controls["take"] else {})

    def _of_room(self) -> dict[GuestControl, Any]:
        return {control: getattr(self, control) for control in ROOM_SETTINGS if getattr(self, control) is not None}
