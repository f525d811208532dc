"""Which backdrop a screen shows, given the settings and the players that the box has."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from banwu.box.state.config import Backdrop, PlayerConfig, Settings
from banwu.errors import BanwuError
from banwu.messages import Message

ShownBackdrop = Literal["stage", "grabber", "song", "pikaraoke", "mpv"]
VIDEO_DEVICES = Path("/sys/class/video4linux")


class Placement(Struct, frozen=True):
    """Where the dancers stand over a video, in per cent, as the `dancer_*` settings have it."""

    across: int
    lift: int
    size: int


class Stage(Struct, frozen=True):
    """The little of the box's settings and status that a screen may know."""

    demo: bool
    version: str
    backdrop: ShownBackdrop
    grabber: str  # empty unless it is the backdrop, so that no screen opens it unasked
    pikaraoke: str  # likewise
    placement: Placement


@dataclass(frozen=True)
class Backdrops:
    players: PlayerConfig
    box_is_player: bool  # in the demo and in `banwu play`

    def missing_for(self, backdrop: Backdrop, grabber: str) -> str | None:
        """The setting that must be given before that backdrop can show, if there is one."""
        needs = {
            "grabber": ("grabber", grabber),
            "pikaraoke": ("player.pikaraoke", self.players.pikaraoke),
            "mpv": ("player.mpv", self.players.mpv),
        }
        if backdrop not in needs:
            return None
        name, value = needs[backdrop]
        return None if value else name

    def check(self, settings: Settings) -> None:
        missing = self.missing_for(settings.backdrop, settings.grabber)
        if missing:
            raise BanwuError(Message("backdrop_not_set_up", backdrop=settings.backdrop, setting=missing))

    def available(self, settings: Settings) -> list[Backdrop]:
        return [backdrop for backdrop in get_args(Backdrop) if not self.missing_for(backdrop, settings.grabber)]

    def shown(self, settings: Settings, screen_is_on_box: bool) -> ShownBackdrop:
        backdrop = settings.backdrop
        if backdrop == "auto":
            return "song" if self.box_is_player else "stage"
        needs_the_boxs_screen = backdrop in ("grabber", "mpv")
        if self.missing_for(backdrop, settings.grabber) or (needs_the_boxs_screen and not screen_is_on_box):
            return "stage"
        return backdrop


def video_devices(folder: Path = VIDEO_DEVICES) -> list[str]:
    """The names of the grabbers and cameras that are plugged in. None of them is opened."""
    names = set()
    for file in folder.glob("*/name"):
        with suppress(OSError):  # it has just been unplugged
            names.add(file.read_text("utf-8", "replace").strip())
    return sorted(names)
