"""The answers file: lines of `name = value`, as a person types them.

It is not TOML, in which a Windows share or a password would need escaping. No message quotes a line, since any line
may be a mistyped password.
"""

import difflib
import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args
from urllib.parse import unquote

from banwu.box.ear.sound_inputs import DEFAULT_INPUTS
from banwu.box.state.config import (
    DEFAULTS,
    LONGEST_ENTRY,
    LONGEST_INPUT,
    LONGEST_ROOM,
    LONGEST_WIFI_NAME,
    LONGEST_WIFI_PASSWORD,
    Backdrop,
)
from banwu.errors import FileError
from banwu.library.signed.keys import PublicKey, read_public_key
from banwu.music.karaoke.sidecars import SONG_SUFFIXES
from banwu.text import decode_text, read_limited

FORMAT = 1
LARGEST = 1 << 20  # bytes
LONGEST_PATH, LONGEST_NAME = 4095, 255  # bytes, on Linux
PIKARAOKE = "http://127.0.0.1:5555"
REPEATED, MOST = ("songs", "key", "never_dance"), 100
QUOTES = ('""', "''", "“”", "‘’")
TRUTHS = {"yes": True, "true": True, "on": True, "是": True, "no": False, "false": False, "off": False, "否": False}
_LINE = re.compile(r"([^=:＝：]{1,60})[=:＝：](.*)")
_HOST = r"(?:\w[\w.-]*|\[[0-9a-f:]+\])"


@dataclass(frozen=True)
class Share:
    kind: str  # "cifs" or "nfs", as `mount -t` takes it
    source: str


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


@dataclass(frozen=True, repr=False)
class Answers:
    """None, or no entries, for what the file does not mention."""

    path: Path
    lines: dict[object, int]
    format: int = FORMAT
    room: str | None = None
    songs: tuple[Path | Share, ...] = ()
    user: str = ""
    password: str | None = None
    share_options: str = ""
    player: PlayerAnswer | None = None
    listen: str | None = None
    hub: str | None = None
    hub_token: str = ""
    phones: bool | None = None
    guests: bool | None = None
    wifi_name: str | None = None
    wifi_password: str = ""
    kiosk: bool | None = None
    backdrop: BackdropAnswer | None = None
    grabber_sound: str | None = None
    key: tuple[PublicKey, ...] = ()
    never_dance: tuple[str | Path, ...] = ()  # entries of text, and reference recordings

    @property
    def shares(self) -> list[Share]:
        return [place for place in self.songs if isinstance(place, Share)]

    @property
    def share(self) -> Share | None:
        return next(iter(self.shares), None)

    def refusal(self, answer: object, cause: str) -> FileError:
        """`answer` is a name, or a value of a name that may be repeated."""
        return FileError(self.path, f"line {self.lines[answer]}: {cause}")


def read_answers(path: Path) -> Answers:
    readers, found, lines = _readers(path.parent), dict[str, Any](), dict[object, int]()
    for number, line in enumerate(decode_text(read_limited(path, LARGEST)).splitlines(), 1):
        if not (line := line.replace("\ufeff", "").strip()) or line[0] in "#＃;":
            continue
        try:
            name, text = _split(line, list(readers))
            value = readers[name](text)
            lines.setdefault(value if name in REPEATED else name, number)
            if name in REPEATED:
                found[name] = tuple(dict.fromkeys([*found.get(name, ()), value]))
                if len(found[name]) > MOST:
                    raise ValueError(f"`{name}` may be given at most {MOST} times")
            elif found.setdefault(name, value) != value:
                raise ValueError(f"`{name}` was given another value on line {lines[name]}")
        except (ValueError, FileError) as error:
            raise FileError(path, f"line {number}: {error}") from error
    if not found.keys() - {"format"}:
        raise FileError(path, "has no answers")
    _check_together(answers := Answers(path, lines, **found))
    return answers


def _check_together(answers: Answers) -> None:
    share, refusal = answers.share, answers.refusal
    if others := answers.shares[1:]:
        raise refusal(others[0], "a box mounts one share: put any other in /etc/fstab, and give its folder")
    if answers.share_options and not share:
        raise refusal("share_options", "`share_options` needs a share in `songs`")
    if login := "user" if answers.user else "password" if answers.password else None:
        if not (share and share.kind == "cifs"):
            raise refusal(login, r"`user` and `password` need a Windows share: songs = \\server\share")
        if not answers.user or answers.password is None:
            raise refusal(login, "give both `user` and `password`, or neither for a share that lets guests in")
    if answers.player and answers.player.by_ear and answers.listen == "":
        raise refusal("listen", "`player = listen` needs a sound input: name one, or leave this line out")
    if answers.wifi_password and not answers.wifi_name:
        raise refusal("wifi_password", "`wifi_password` needs a `wifi_name`")
    if bool(answers.hub) != bool(answers.hub_token):
        cause = "give both `hub` and `hub_token`; `banwu devices add NAME --role room` on the hub prints one"
        raise refusal("hub" if answers.hub else "hub_token", cause)


def _split(line: str, names: list[str]) -> tuple[str, str]:
    if not (parts := _LINE.fullmatch(line)):
        raise ValueError("write `name = value`, or start a comment with #")
    name, text = re.sub(r"[\s-]+", "_", _plain(parts[1]).strip().lower()), parts[2].strip()
    if name not in names:
        near = difflib.get_close_matches(name, names, 1)
        raise ValueError("no such name: " + (f"did you mean `{near[0]}`?" if near else f"use {', '.join(names)}"))
    if re.search(r"[\x00-\x08\x0a-\x1f\ufffd]", text):
        raise ValueError("has a character that cannot be read: save the file as UTF-8 text")
    if len(text) > 1 and text[0] + text[-1] in QUOTES:
        return name, text[1:-1]
    if re.search(r"\s[#＃]", parts[2]):
        raise ValueError("give a comment a line of its own; or, if the # belongs to the value, put that in quotes")
    return name, text


def _readers(beside: Path) -> dict[str, Callable[[str], Any]]:
    def key(text: str) -> PublicKey:
        if not text:
            raise ValueError("`key` needs the name of a .pub file")
        return read_public_key(beside / text.replace("\\", "/"))

    def never_dance(text: str) -> str | Path:
        if not text.strip() or len(text) > LONGEST_ENTRY:
            raise ValueError(f"`never_dance` needs a song's name or file, in at most {LONGEST_ENTRY} characters")
        file = (beside / text.replace("\\", "/")).absolute()
        is_recording = file.suffix.lower() in SONG_SUFFIXES and os.path.isfile(file)  # noqa: PTH113
        return file if is_recording else text

    return {
        "format": _format,
        "room": _room,
        "songs": _songs,
        "user": str,
        "password": str,
        "share_options": _options,
        "player": _player,
        "listen": _sound_input,
        "hub": lambda text: text and _address(text, DEFAULTS["network"]["port"]),
        "hub_token": _token,
        "phones": _truth,
        "guests": _truth,
        "wifi_name": _wifi_name,
        "wifi_password": _wifi_password,
        "kiosk": _truth,
        "backdrop": _backdrop,
        "grabber_sound": _grabber_sound,
        "key": key,
        "never_dance": never_dance,
    }


def _plain(text: str) -> str:
    """A Chinese keyboard types full-width letters, digits and stops."""
    return unicodedata.normalize("NFKC", text).replace("。", ".")


def _format(text: str) -> int:
    if _plain(text) != str(FORMAT):
        raise ValueError(f"this banwu reads format {FORMAT}: upgrade it for a newer file")
    return FORMAT


def _room(text: str) -> str:
    if len(text) > LONGEST_ROOM:
        raise ValueError(f"a room's name has at most {LONGEST_ROOM} characters")
    return text


def _wifi_name(text: str) -> str:
    if len(text) > LONGEST_WIFI_NAME:
        raise ValueError(f"a Wi-Fi's name has at most {LONGEST_WIFI_NAME} characters")
    return text


def _wifi_password(text: str) -> str:
    if len(text) > LONGEST_WIFI_PASSWORD:
        raise ValueError(f"a Wi-Fi's password has at most {LONGEST_WIFI_PASSWORD} characters")
    return text


def _songs(text: str) -> Path | Share:
    if smb := re.fullmatch(rf"(?i)(smb:|cifs:)?//({_HOST})/([^/].*?)/*", text.replace("\\", "/")):
        return Share("cifs", f"//{_plain(smb[2])}/{unquote(smb[3]) if smb[1] else smb[3]}")
    if nfs := re.fullmatch(rf"(?i)nfs://({_HOST})(/.*)", text) or re.fullmatch(rf"(?!\w:)({_HOST}):(/(?!/).*)", text):
        return Share("nfs", f"{_plain(nfs[1])}:{nfs[2]}")
    if re.match(r"/[^/\\]", text):
        if len(text.encode()) > LONGEST_PATH or any(len(part.encode()) > LONGEST_NAME for part in text.split("/")):
            raise ValueError("no folder can have so long a name")
        return Path(text)
    raise ValueError(r"`songs` is a folder on the box (/srv/songs), or a share (\\server\share or server:/export)")


def _options(text: str) -> str:
    if not re.fullmatch(r"[\w.,=:/-]*", options := _plain(text).replace(" ", "")):
        raise ValueError("write `share_options` as in vers=1.0,port=4445")
    if re.search(r"(?i)(^|,)(pass|user|cred)", options):
        raise ValueError("anyone on the box can see `share_options`: give `user` and `password` their own lines")
    return options


def _player(text: str) -> PlayerAnswer:
    kind, place = [*text.split(maxsplit=1), "", ""][:2]
    match _plain(kind).lower():
        case "mpv" if place.startswith("/"):
            return PlayerAnswer(mpv=place)
        case "pikaraoke":
            return PlayerAnswer(pikaraoke=_address(place or PIKARAOKE, 5555))
        case "listen" if place:
            raise ValueError("write `player = listen`, and name the sound input on a line of its own: `listen = NAME`")
        case "listen":
            return PlayerAnswer(by_ear=True)
        case "http" | "" if not place:
            return PlayerAnswer()
    raise ValueError(
        "`player` is `listen`, `http`, `mpv /path/of/its/socket`, or `pikaraoke` with its address if elsewhere"
    )


def _sound_input(text: str) -> str:
    if len(text) > LONGEST_INPUT:
        raise ValueError(f"a sound input's name has at most {LONGEST_INPUT} characters")
    if text.lower() in DEFAULT_INPUTS or _plain(text).lower() in TRUTHS:
        raise ValueError("`listen` takes a sound input's own name, as in `listen = USB Audio`, or nothing for none")
    return text


def _backdrop(text: str) -> BackdropAnswer:
    word, name = [*text.split(maxsplit=1), "", ""][:2]
    kind = _plain(word).lower()
    if kind not in get_args(Backdrop) or (name and kind != "grabber"):
        raise ValueError("`backdrop` is `auto`, `stage`, `song`, `pikaraoke`, `mpv`, or `grabber` and its name")
    if len(name) > LONGEST_INPUT:
        raise ValueError(f"a grabber's name has at most {LONGEST_INPUT} characters")
    return BackdropAnswer(kind, name)


def _grabber_sound(text: str) -> str:
    if _plain(text).lower() in TRUTHS:
        raise ValueError("`grabber_sound` takes the name of the grabber's sound input, or nothing for none")
    return text


def _address(text: str, usual_port: int) -> str:
    """Without http://, a host is taken to listen on its usual port."""
    parts = re.fullmatch(rf"(?i)(https?://)?({_HOST})(?::(\d+))?(/\S*)?", _plain(text))
    if not parts or not 0 < int(parts[3] or usual_port) < 1 << 16:
        raise ValueError(f"write an address as in 192.168.1.10 or http://192.168.1.10:{usual_port}")
    port = f":{parts[3]}" if parts[3] else "" if parts[1] else f":{usual_port}"
    return f"{(parts[1] or 'http://').lower()}{parts[2]}{port}{(parts[4] or '').rstrip('/')}"


def _token(text: str) -> str:
    if not re.fullmatch("[!-~]*", token := _plain(text)):
        raise ValueError("`hub_token` is the one word that `banwu devices add NAME --role room` prints on the hub")
    return token


def _truth(text: str) -> bool:
    if (truth := TRUTHS.get(_plain(text).lower())) is None:
        raise ValueError("write yes or no")
    return truth
