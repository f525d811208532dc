"""The answers file: lines of `name = value`, as a person types them.

It is not TOML, in which a Windows share or a password would need escaping. No message quotes a line, since any line
may be a mistyped password.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from banwu.box.state.config import HUB_ADDRESS, MOST_LIGHTING_NODES
from banwu.box.system.ports import is_loopback
from banwu.box.system.provisioning.locations import HOST, Beside, Share
from banwu.box.system.provisioning.machine import SHARE_FOLDER
from banwu.box.system.provisioning.names import REPEATED, SECRET, name_of, unknown_name
from banwu.box.system.provisioning.values import (
    BOX_PORT,
    FIND_HUB,
    FORMAT,
    BackdropAnswer,
    PlayerAnswer,
    Prefix,
    http_address,
    readers,
)
from banwu.box.system.provisioning.written import Place, Written, WrongAnswer, is_quoted
from banwu.chinese import has_chinese
from banwu.errors import BanwuError, FileError, message_of
from banwu.library.signed.keys import PublicKey
from banwu.messages import Message
from banwu.stage.dmx.patch import read_fixtures
from banwu.text import decode_text, plain, read_limited

LARGEST = 1 << 20  # bytes
MOST_REPEATS = 100
_LINE = re.compile(r"([^=:＝：]{1,60})[=:＝：](.*)")
_UNREADABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x85\u2028\u2029\ufffd]")


@dataclass(frozen=True, repr=False)
class Answers:
    """None for what is not mentioned. Keys and `never_dance` are only ever added, so they are empty instead."""

    places: dict[object, Place]  # by name, and for a repeated answer also by name and value
    format: int = FORMAT
    room: str | None = None
    songs: tuple[Path | Share, ...] | None = None
    user: str = ""
    password: str | None = None
    share_options: str = ""
    player: PlayerAnswer | None = None
    listen: str | None = None
    numbers: Path | Share | Beside | str | None = None  # an empty text for no list
    prefix: tuple[Prefix, ...] | None = None
    offset: int | None = None
    quiet_hours: str | None = None
    never_dance: tuple[str | Beside, ...] = ()  # entries of text, and reference recordings
    is_hub: bool | None = None
    hub: str | None = None
    hub_id: str = ""
    hub_token: str = ""
    phones: bool | None = None
    guests: bool | None = None
    wifi_name: str | None = None
    wifi_password: str = ""
    kiosk: bool | None = None
    backdrop: BackdropAnswer | None = None
    grabber_sound: str | None = None
    lights: tuple[str, ...] | None = None
    lamps: tuple[str, ...] | None = None
    key: tuple[PublicKey, ...] = ()
    software_key: tuple[PublicKey, ...] = ()

    @property
    def folders(self) -> list[Path]:
        """The song folders that are on the box itself."""
        return [place for place in self.songs or () if isinstance(place, Path)]

    @property
    def shares(self) -> list[Share]:
        return [place for place in self.songs or () if isinstance(place, Share)]

    @property
    def share(self) -> Share | None:
        return next(iter(self.shares), None)

    @property
    def has_secrets(self) -> bool:
        return any(getattr(self, name) for name in SECRET)

    def on_box(self, place: Path | Share) -> Path | None:
        """None for a place on a share that these answers do not mount."""
        if isinstance(place, Path):
            return place
        return self.share.mounted_at(place) if self.share else None

    def folder_of(self, prefix: Prefix) -> Path | None:
        if prefix.ours:
            return self.on_box(prefix.ours)
        if len(self.songs or ()) != 1:
            return None
        return SHARE_FOLDER if self.share else self.folders[0]

    def refusal(self, name: str, cause: Message, value: object = None) -> WrongAnswer:
        """`value` picks one line of an answer that is repeated."""
        return self.places[name if value is None else (name, value)].refusal(cause)


def read_answers(path: Path) -> Answers:
    answers = answers_from(_lines(path))
    if not answers.places.keys() - {"format"}:
        raise FileError(path, "has no answers")
    return answers


def answers_from(written: Iterable[Written]) -> Answers:
    """Raises `WrongAnswer` for the first that is wrong in itself, or beside the others."""
    found: dict[str, Any] = {}
    places: dict[object, Place] = {}
    for each in written:
        value = value_of(each)
        first = places.setdefault(each.name, each.place)
        if each.name in REPEATED:
            places.setdefault((each.name, value), each.place)
            found[each.name] = _with_entry(found.get(each.name), value, each)
        elif found.setdefault(each.name, value) != value:
            raise each.place.refusal(Message("answer_twice", name=each.name, line=first.row))
    if found.get("hub_token") and found.get("hub") not in (None, "", FIND_HUB):  # it is the hub's ordinary port
        found["hub"] = http_address(found["hub"], BOX_PORT)
    answers = Answers(places, **found)
    for check in (_check_share, _check_player, _check_paths, _check_hub, _check_lights, _check_access):
        check(answers)
    return answers


def value_of(written: Written) -> Any:
    if _UNREADABLE.search(written.text):
        raise written.place.refusal(Message("answer_unreadable"))
    try:
        return readers(written.place.path.parent)[written.name](written.text)
    except BanwuError as error:
        raise written.place.refusal(message_of(error)) from error


def _lines(path: Path) -> Iterator[Written]:
    for number, raw in enumerate(decode_text(read_limited(path, LARGEST)).splitlines(), 1):
        line = raw.replace("\ufeff", "").strip()
        if not line or line[0] in "#＃;；":
            continue
        parts = _LINE.fullmatch(line)
        place = Place(path, number, in_chinese=has_chinese(plain(parts[1] if parts else line)))
        if not parts:
            raise place.refusal(Message("answer_line"))
        name, text = name_of(parts[1]), parts[2].strip()
        if not name:
            raise place.refusal(unknown_name(parts[1]))
        if not is_quoted(text) and re.search(r"\s[#＃]", parts[2]):
            raise place.refusal(Message("answer_comment"))
        yield Written(name, text[1:-1] if is_quoted(text) else text, place)


def _with_entry(entries: tuple[object, ...] | None, value: object, written: Written) -> tuple[object, ...]:
    """A value of None stands for the word "none", which leaves no entries."""
    added = () if value is None else (value,)
    if entries is not None and bool(entries) != bool(added):
        raise written.place.refusal(Message("answer_none_and_some", name=written.name))
    entries = tuple(dict.fromkeys([*(entries or ()), *added]))
    most = MOST_LIGHTING_NODES if written.name == "lights" else MOST_REPEATS
    if len(entries) > most:
        raise written.place.refusal(Message("answer_too_often", name=written.name, most=most))
    return entries


def _check_share(answers: Answers) -> None:
    share = answers.share
    if len(answers.shares) > 1:
        raise answers.refusal("songs", Message("answer_two_shares"), answers.shares[1])
    if answers.share_options and not share:
        raise answers.refusal("share_options", Message("answer_options_without_share"))
    if answers.user or answers.password:
        name = "user" if answers.user else "password"
        if not (share and share.kind == "cifs"):
            raise answers.refusal(name, Message("answer_login_without_share"))
        if not answers.user or answers.password is None:
            raise answers.refusal(name, Message("answer_half_a_login"))


def _check_player(answers: Answers) -> None:
    player = answers.player
    if player and player.by_ear and answers.listen == "":
        raise answers.refusal("listen", Message("answer_nothing_to_listen_to"))
    kind = answers.backdrop.kind if answers.backdrop else None
    if player and kind in ("mpv", "pikaraoke") and not getattr(player, kind):
        raise answers.refusal("backdrop", Message("answer_backdrop_without_player", kind=kind))


def _check_paths(answers: Answers) -> None:
    if isinstance(answers.numbers, Share) and not answers.on_box(answers.numbers):
        raise answers.refusal("numbers", Message("answer_other_share"))
    folders: dict[str, Path] = {}
    for prefix in answers.prefix or ():
        folder = answers.folder_of(prefix)
        if not folder:
            raise answers.refusal("prefix", Message("answer_other_share" if prefix.ours else "answer_prefix"), prefix)
        if folders.setdefault(prefix.theirs.replace("\\", "/").rstrip("/").casefold(), folder) != folder:
            raise answers.refusal("prefix", Message("answer_prefix_twice"), prefix)
    recordings: dict[str, Beside] = {}
    for entry in answers.never_dance:
        if isinstance(entry, Beside) and recordings.setdefault(entry.path.name, entry) != entry:
            raise answers.refusal("never_dance", Message("answer_file_name_twice"), entry)


def _check_hub(answers: Answers) -> None:
    url = answers.hub or ""
    is_admitted = bool(url) and "://" not in url
    if answers.is_hub and url:
        raise answers.refusal("hub", Message("answer_hub_and_room"))
    if answers.hub_token and (is_admitted or not url):
        raise answers.refusal("hub_token", Message("answer_token_without_address"))
    if answers.hub_id and not is_admitted:
        raise answers.refusal("hub_id", Message("answer_id_without_admission"))
    if is_admitted and (not re.fullmatch(HUB_ADDRESS, url) or url.endswith(f":{BOX_PORT}")):
        raise answers.refusal("hub", Message("answer_hub_without_token"))
    named = re.match(rf"https?://({HOST})", url)
    if named and not answers.hub_token and not is_loopback(named[1]):
        raise answers.refusal("hub", Message("answer_hub_without_token"))


def _check_lights(answers: Answers) -> None:
    if answers.lights and not answers.lamps:
        raise answers.refusal("lights", Message("answer_lights_without_lamps"))
    lamps = answers.lamps or ()
    for count, last in enumerate(lamps, 1):
        try:
            read_fixtures(lamps[:count])
        except ValueError as error:
            raise answers.refusal("lamps", Message("answer_lamps_overlap"), last) from error


def _check_access(answers: Answers) -> None:
    if answers.wifi_password and not answers.wifi_name:
        raise answers.refusal("wifi_password", Message("answer_wifi_without_name"))
    for key in answers.software_key:
        if key.id in (each.id for each in answers.key):
            raise answers.refusal("software_key", Message("answer_one_key_for_both"), key)
