"""What the settings file may say. Its defaults stand once, with their comments, in defaults.toml."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from banwu.choreo.brief import Brief
from banwu.errors import BanwuError, too_new, value_invalid
from banwu.messages import Message
from banwu.stage.dmx.patch import read_fixtures, read_node
from banwu.terms import MOST_DANCERS, STYLES, GuestControl, Selector, Style

FORMAT = 1
LONGEST_ROOM = 60  # characters
LONGEST_INPUT = 200  # characters in the name of a sound input or a grabber
MOST_LIGHTING_NODES = 8
LONGEST_WIFI_NAME, LONGEST_WIFI_PASSWORD = 32, 64  # characters, as the standard allows
LONGEST_ENTRY = 500  # characters in an entry of a list
TEMPLATE = (files("banwu.box.state") / "defaults.toml").read_text(encoding="utf-8")
DEFAULTS = tomllib.loads(TEMPLATE)
ListEntry = Annotated[str, Meta(pattern=r"\S", max_length=LONGEST_ENTRY)]
Names = Annotated[tuple[ListEntry, ...], Meta(max_length=5000)]
Seconds = Annotated[float, Meta(gt=0, le=7 * 86400)]
Backdrop = Literal["auto", "stage", "grabber", "song", "pikaraoke", "mpv"]
_TIME = r"([01]?\d|2[0-4]):([0-5]\d)"
HOURS = rf"^\s*{_TIME}\s*[-–~]\s*{_TIME}\s*$"
HUB_ADDRESS = r"(\[[0-9A-Fa-f:]+\]|[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*)(:[1-9][0-9]{0,4})?"  # "auto" fits too
HUB_ID = r"[0-9A-Za-z]{4}(-?[0-9A-Za-z]{4}){3}"


class Settings(Struct, frozen=True):
    """What an operator changes while the box runs."""

    dancing: bool
    style: Literal["auto", Style]
    styles: dict[Style, bool]
    dancers: Annotated[int, Meta(ge=1, le=MOST_DANCERS)]
    selector: Literal["auto", Selector]
    offset_ms: Annotated[int, Meta(ge=-1000, le=1000)]
    avatar: Annotated[str, Meta(pattern="^[0-9a-z]{0,32}$")]
    banned_moves: Names
    never_dance: Names
    backdrop: Backdrop
    grabber: Annotated[str, Meta(pattern=r"^$|\S", max_length=LONGEST_INPUT)]
    dancer_across: Annotated[int, Meta(ge=0, le=100)]
    dancer_lift: Annotated[int, Meta(ge=0, le=80)]
    dancer_size: Annotated[int, Meta(ge=20, le=100)]
    guest_controls: dict[GuestControl, bool]

    def __post_init__(self) -> None:
        if not any(self.styles.values()):
            raise ValueError("at least one style must stay on; to stop the dancing, set `dancing` to false")

    def brief(self, seed: int, song: str = "", aliases: tuple[str, ...] = ()) -> Brief:
        return Brief(
            style=None if self.style == "auto" else self.style,
            styles=tuple(style for style in STYLES if self.styles[style]),
            dancers=self.dancers,
            seed=seed,
            song=song,
            aliases=aliases,
            selector=None if self.selector == "auto" else self.selector,
            banned=tuple(sorted(self.banned_moves)),
        )


class RoomConfig(Struct, frozen=True):
    name: Annotated[str, Meta(max_length=LONGEST_ROOM)]


class LibraryConfig(Struct, frozen=True):
    folders: tuple[str, ...]
    precompute: bool
    quiet_hours: str
    read_mb_per_second: Annotated[float, Meta(ge=0)]
    rescan_seconds: Seconds
    patience_seconds: Seconds
    cache_mb: Annotated[float, Meta(ge=0, le=1e9)]
    learnt_mb: Annotated[float, Meta(ge=0, le=1e9)]

    def __post_init__(self) -> None:
        if self.quiet_hours and not re.match(HOURS, self.quiet_hours):
            raise ValueError('write quiet_hours as in "03:00-11:00"')


class NetworkConfig(Struct, frozen=True):
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=0, le=65535)]
    host_names: tuple[str, ...]
    zmq: str
    zmq_remote: bool
    vmc: tuple[str, ...]
    stream: bool


class GuestsConfig(Struct, frozen=True):
    enabled: bool
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=0, le=65535)]
    url: Annotated[str, Meta(pattern=r"^$|^https?://[^\s/?#]+/?$", max_length=LONGEST_INPUT)]
    wifi_name: Annotated[str, Meta(max_length=LONGEST_WIFI_NAME)]
    wifi_password: Annotated[str, Meta(max_length=LONGEST_WIFI_PASSWORD)]


class PlayerConfig(Struct, frozen=True):
    mpv: str
    pikaraoke: Annotated[str, Meta(pattern=r"^$|^https?://\S+$")]
    listen: Annotated[str, Meta(pattern=r"^$|\S", max_length=LONGEST_INPUT)]
    numbers: str
    prefixes: dict[str, str]


class HubConfig(Struct, frozen=True):
    url: Annotated[str, Meta(pattern=rf"^$|^https?://\S+$|^{HUB_ADDRESS}$")]
    token: Annotated[str, Meta(pattern=r"^\s*[!-~]*\s*$")]
    poll_seconds: Seconds
    id: Annotated[str, Meta(pattern=rf"^$|^{HUB_ID}$")] = ""
    serve: bool = False
    host: Annotated[str, Meta(min_length=1)] = DEFAULTS["hub"]["host"]
    port: Annotated[int, Meta(ge=0, le=65535)] = DEFAULTS["hub"]["port"]

    def __post_init__(self) -> None:
        if self.serve and self.url:
            raise ValueError("a box is a hub or a room, so set only one of `serve` and `url`")
        if self.needs_admission:
            self.address()  # it refuses a port or an IPv6 address that cannot be

    @property
    def needs_admission(self) -> bool:
        """Whether this is a room that finds its hub, or is given its bare address, and talks to it over TLS."""
        return bool(self.url) and "://" not in self.url

    def address(self) -> tuple[str, int] | None:
        """The hub's host and port, in a room that needs admission. None where the room is to find them."""
        given = urlsplit(f"//{self.url}")
        return None if self.url == "auto" else (given.hostname or "", given.port or DEFAULTS["hub"]["port"])


class LightsConfig(Struct, frozen=True):
    nodes: Annotated[tuple[ListEntry, ...], Meta(max_length=MOST_LIGHTING_NODES)]
    fixtures: Names

    def __post_init__(self) -> None:
        nodes, fixtures = list(map(read_node, self.nodes)), read_fixtures(self.fixtures)
        if nodes and not fixtures:
            raise ValueError('describe the lamps too, as in fixtures = ["rgb at 1"]')


class Config(Struct, frozen=True):
    """What is read when the box starts."""

    room: RoomConfig
    library: LibraryConfig
    network: NetworkConfig
    guests: GuestsConfig
    player: PlayerConfig
    hub: HubConfig
    lights: LightsConfig

    @property
    def folders(self) -> tuple[Path, ...]:
        return tuple(map(Path, self.library.folders))


def parse(written: Mapping[str, Any], beside: Path) -> tuple[Settings, Config]:
    """Check a settings file's contents. Its relative paths start from the folder `beside`."""
    if isinstance(version := written.get("format"), int) and version > FORMAT:
        raise BanwuError(too_new(version))
    values = overlaid(DEFAULTS, written)
    settings, config = _convert(values, Settings), _convert(values, Config)

    def place(path: str) -> str:
        if "\0" in path:
            raise BanwuError(Message("path_invalid", path=path))
        return path and str(beside / os.path.expanduser(path))  # noqa: PTH111 (Path's raises on an unknown ~name)

    replace, player = msgspec.structs.replace, config.player
    prefixes = {theirs: place(ours) for theirs, ours in player.prefixes.items()}
    return settings, replace(
        config,
        library=replace(config.library, folders=tuple(place(folder) for folder in config.library.folders if folder)),
        player=replace(player, mpv=place(player.mpv), numbers=place(player.numbers), prefixes=prefixes),
    )


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Null stands for "auto", and the styles that are on may also be given as a list."""
    changes = {
        key: "auto" if value is None and key in ("style", "selector") else value for key, value in changes.items()
    }
    if isinstance(on := changes.get("styles"), list):
        changes["styles"] = dict.fromkeys(STYLES, False) | dict.fromkeys(map(str, on), True)
    return _convert(overlaid(msgspec.to_builtins(settings), changes), Settings)


def overlaid(known: Mapping[str, Any], changes: Mapping[str, Any], table: str = "") -> dict[str, Any]:
    """`known` with `changes` laid over it, table by table. An empty table takes any key."""
    values = dict(known)
    for key, value in changes.items():
        if known and key not in known:
            hint = "".join(f": did you mean {table}{near}?" for near in difflib.get_close_matches(key, known, 1))
            if table and key in DEFAULTS:
                hint = f": move {key} above the first [table]"
            raise BanwuError(Message("setting_unknown", name=table + key[:60], hint=hint))
        nested = isinstance(value, Mapping) and isinstance(known.get(key), Mapping)
        values[key] = overlaid(known[key], value, f"{table}{key}.") if nested else value
    return values


def _convert(values: Mapping[str, Any], kind: Any) -> Any:
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        raise BanwuError(value_invalid(error)) from error
