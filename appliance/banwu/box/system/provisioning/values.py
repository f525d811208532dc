"""Reading each answer's value. No message quotes one, since any value may be a misplaced password."""

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from banwu.box.ear.sound_inputs import DEFAULT_INPUTS
from banwu.box.state.config import (
    DEFAULTS,
    HOURS,
    HUB_ID,
    LONGEST_ENTRY,
    LONGEST_INPUT,
    LONGEST_ROOM,
    LONGEST_WIFI_NAME,
    LONGEST_WIFI_PASSWORD,
)
from banwu.box.system.provisioning.locations import HOST, Beside, Share, file_beside, half_width, location, slashed
from banwu.chinese import simplified
from banwu.errors import BanwuError
from banwu.library.signed.keys import PublicKey, read_public_key
from banwu.messages import Message
from banwu.music.karaoke.sidecars import SONG_SUFFIXES
from banwu.stage.dmx.patch import read_fixtures, read_node
from banwu.text import plain, vocabulary

FORMAT = 1
PIKARAOKE_PORT, BOX_PORT = 5555, DEFAULTS["network"]["port"]
FIND_HUB = "auto"  # as `hub.url` has it
LONGEST_OFFSET = 1000  # ms, either way
TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "on", "1", "是", "是的", "开", "开启", "打开", "启用", "有", "√", "✓"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0", "否", "不是", "关", "关闭", "停用", "无", "没有", "×"), False),
}
NOTHING = ("none", "无", "没有")
AUTOMATIC = ("auto", "automatic", "自动", "自动查找")
PLAYERS = vocabulary({"http": "接口", "mpv": "", "pikaraoke": "", "listen": "听声 听声伴舞 听"})
BACKDROPS = vocabulary(
    {"auto": "自动", "stage": "舞台", "grabber": "采集卡", "song": "歌曲 歌曲视频", "pikaraoke": "", "mpv": ""}
)
_TIME_OF_DAY = r"(\d{1,2})(?:[:点时](\d\d)?(?::00|分)?)?"


@dataclass(frozen=True)
class PlayerAnswer:
    """With none of these, the player reports over HTTP."""

    mpv: str = ""
    pikaraoke: str = ""
    by_ear: bool = False


@dataclass(frozen=True)
class BackdropAnswer:
    kind: str
    grabber: str = ""


@dataclass(frozen=True)
class Prefix:
    theirs: str  # how the player's paths start
    ours: Path | Share | None  # None for the one song folder


def readers(folder: Path) -> dict[str, Callable[[str], Any]]:
    """By name. Files are looked for in `folder`. A repeated answer's reader gives None for the word "none"."""
    return {
        "format": _format,
        "room": partial(_name, LONGEST_ROOM),
        "songs": _songs,
        "user": str,
        "password": str,
        "share_options": _options,
        "player": _player,
        "listen": _sound_input,
        "numbers": partial(_number_list, folder),
        "prefix": _prefix,
        "offset": _offset,
        "quiet_hours": _hours,
        "never_dance": partial(_never_dance, folder),
        "is_hub": _truth,
        "hub": _hub,
        "hub_id": _hub_id,
        "hub_token": _token,
        "phones": _truth,
        "guests": _truth,
        "wifi_name": _wifi_name,
        "wifi_password": _wifi_password,
        "kiosk": _truth,
        "backdrop": _backdrop,
        "grabber_sound": _grabber_sound,
        "lights": _lighting_node,
        "lamps": _lamps,
        "key": partial(_key, folder),
        "software_key": partial(_key, folder),
    }


def as_word(text: str) -> str:
    """A value as it is compared with the words above."""
    return simplified(plain(text)).removesuffix("。")


def means_nothing(text: str) -> bool:
    return not text or as_word(text) in NOTHING


def _at_most(most: int, text: str) -> str:
    if len(text) > most:
        raise BanwuError(Message("answer_too_long", most=most))
    return text


def _name(most: int, text: str) -> str:
    """Pasted text may bring no-break spaces and loose accents, with which a name would match nothing."""
    return _at_most(most, unicodedata.normalize("NFC", text).replace("\xa0", " "))


def _wifi_name(text: str) -> str:
    return "" if means_nothing(text) else _name(LONGEST_WIFI_NAME, text)


def _wifi_password(text: str) -> str:
    """WPA allows only ASCII, so a full-width sign is a slip of the keyboard."""
    return _at_most(LONGEST_WIFI_PASSWORD, half_width(text))


def _first_word(text: str) -> tuple[str, str]:
    """And the rest."""
    word, rest = [*text.split(maxsplit=1), "", ""][:2]
    return as_word(word), rest


def _format(text: str) -> int:
    if half_width(text) != str(FORMAT):
        raise BanwuError(Message("answer_format", known=FORMAT))
    return FORMAT


def _truth(text: str) -> bool:
    if as_word(text) not in TRUTHS:
        raise BanwuError(Message("answer_yes_or_no"))
    return TRUTHS[as_word(text)]


def _songs(text: str) -> Path | Share | None:
    """An empty line is refused, since it would take every song away."""
    if text and means_nothing(text):
        return None
    place = location(text)
    if not place:
        raise BanwuError(Message("answer_songs"))
    return place


def _options(text: str) -> str:
    options = half_width(text).replace(" ", "")
    if not re.fullmatch(r"[\w.,=:/-]*", options):
        raise BanwuError(Message("answer_share_options"))
    if re.search(r"(?i)(^|,)(pass|user|cred)", options):
        raise BanwuError(Message("answer_secret_in_options"))
    return options


def _player(text: str) -> PlayerAnswer:
    word, place = _first_word(text)
    match PLAYERS.get(word or "http"):
        case "mpv" if slashed(place).startswith("/"):
            return PlayerAnswer(mpv=slashed(place))
        case "pikaraoke":
            return PlayerAnswer(pikaraoke=http_address(place or "127.0.0.1", PIKARAOKE_PORT))
        case "listen" if place:
            raise BanwuError(Message("answer_input_after_player"))
        case "listen":
            return PlayerAnswer(by_ear=True)
        case "http" if not place:
            return PlayerAnswer()
    raise BanwuError(Message("answer_player"))


def _sound_input(text: str) -> str:
    if means_nothing(text):
        return ""
    if as_word(text) in (*DEFAULT_INPUTS, "默认", *AUTOMATIC, *TRUTHS):
        raise BanwuError(Message("answer_listen"))
    return _name(LONGEST_INPUT, text)


def _grabber_sound(text: str) -> str:
    if means_nothing(text):
        return ""
    if as_word(text) in TRUTHS:
        raise BanwuError(Message("answer_grabber_sound"))
    return _name(LONGEST_INPUT, text)


def _backdrop(text: str) -> BackdropAnswer:
    word, name = _first_word(text)
    kind = BACKDROPS.get(word)
    if not kind or (name and kind != "grabber"):
        raise BanwuError(Message("answer_backdrop"))
    return BackdropAnswer(kind, _name(LONGEST_INPUT, name))


def _number_list(folder: Path, text: str) -> Path | Share | Beside | str:
    """Empty for none."""
    if means_nothing(text):
        return ""
    return location(text) or Beside(file_beside(folder, text))


def _prefix(text: str) -> Prefix | None:
    if means_nothing(text):
        return None
    theirs, *ours = re.split(r"=>|->|[=＝→]", _at_most(LONGEST_ENTRY, text), maxsplit=1)
    place = location(ours[0].strip()) if ours else None
    if not theirs.strip() or (ours and not place):
        raise BanwuError(Message("answer_prefix"))
    return Prefix(slashed(theirs.strip()), place)


def _offset(text: str) -> int:
    number = re.fullmatch(r"([-+]?\d{1,4})(?:[.,]00?)?\s*(?:ms|毫秒)?", re.sub("[−–—]", "-", as_word(text)))
    if not number or abs(int(number[1])) > LONGEST_OFFSET:
        raise BanwuError(Message("answer_offset", most=LONGEST_OFFSET))
    return int(number[1])


def _hours(text: str) -> str:
    if means_nothing(text):
        return ""
    times = re.fullmatch(rf"{_TIME_OF_DAY}(?:[-–—~〜至到]+|to)(?:次日)?{_TIME_OF_DAY}", as_word(text).replace(" ", ""))
    hours = "{:02}:{:02}-{:02}:{:02}".format(*map(int, times.groups("0"))) if times else ""
    if not re.match(HOURS, hours):
        raise BanwuError(Message("answer_hours"))
    return hours


def _never_dance(folder: Path, text: str) -> str | Beside | None:
    if not text.strip():
        raise BanwuError(Message("answer_never_dance"))
    if means_nothing(text):  # as an entry, it would bar every song with that word in its title
        return None
    file = file_beside(folder, _at_most(LONGEST_ENTRY, text))
    is_recording = file.suffix.lower() in SONG_SUFFIXES and os.path.isfile(file)  # noqa: PTH113
    return Beside(file) if is_recording else text


def _hub(text: str) -> str:
    """A bare address stays bare: what it stands for depends on whether a `hub_token` comes with it."""
    if means_nothing(text):
        return ""
    if as_word(text) in AUTOMATIC:
        return FIND_HUB
    if as_word(text) in TRUTHS:
        raise BanwuError(Message("answer_hub"))
    url = http_address(text, BOX_PORT)
    return url if "://" in half_width(text) else half_width(text)


def _hub_id(text: str) -> str:
    id = "" if means_nothing(text) else "-".join(re.split(r"[\s–—-]+", half_width(text)))
    if id and not re.fullmatch(HUB_ID, id):
        raise BanwuError(Message("answer_hub_id"))
    return id


def http_address(text: str, usual_port: int) -> str:
    """Without http://, a host is taken to listen on its usual port."""
    parts = re.fullmatch(rf"(?i)(https?://)?({HOST})(?::(\d{{1,5}}))?(/\S*)?", half_width(text))
    # Where a point groups thousands, a spreadsheet makes one number of 192.168.100.200.
    if not parts or parts[2].isdigit() or not 0 < int(parts[3] or usual_port) < 1 << 16:
        raise BanwuError(Message("answer_address", port=usual_port))
    scheme, host, port, path = parts.groups("")
    if not scheme:
        scheme, port = "http://", port or str(usual_port)
    return f"{scheme.lower()}{host}{f':{port}' if port else ''}{path.rstrip('/')}"


def _token(text: str) -> str:
    token = half_width(text)
    if not re.fullmatch("[!-~]*", token):
        raise BanwuError(Message("answer_token"))
    return token


def _lighting_node(text: str) -> str | None:
    if means_nothing(text):
        return None
    node = half_width(_at_most(LONGEST_ENTRY, text))
    try:
        read_node(node)
    except ValueError as error:
        raise BanwuError(Message("answer_lights")) from error
    return node


def _lamps(text: str) -> str | None:
    if means_nothing(text):
        return None
    lamps = half_width(_at_most(LONGEST_ENTRY, text))
    try:
        read_fixtures([lamps])
    except ValueError as error:
        raise BanwuError(Message("answer_lamps")) from error
    return lamps


def _key(folder: Path, text: str) -> PublicKey | None:
    if not text:
        raise BanwuError(Message("answer_key"))
    return None if means_nothing(text) else read_public_key(file_beside(folder, text))
