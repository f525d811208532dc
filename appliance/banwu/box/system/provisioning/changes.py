"""What a set of answers changes on a box. All of it is worked out and checked before any of it is done."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from banwu.box.ear.sound_inputs import describe_inputs, sound_inputs
from banwu.box.packs.current import store_in
from banwu.box.state.config import Config, parse
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.ports import is_loopback
from banwu.box.system.provisioning.answers import Answers, Share
from banwu.box.system.provisioning.backdrop import backdrop_settings, passed_card
from banwu.box.system.provisioning.barring import Barring, barring_warnings, copy_recordings, work_out_barring
from banwu.box.system.provisioning.grabber_sound import SHARED_INPUT, definition, input_for_listener
from banwu.box.system.provisioning.machine import (
    GRABBER_SOUND,
    KIOSK,
    LOGIN,
    MPV,
    MPV_RELAY,
    SHARE,
    SHARE_FOLDER,
    Machine,
)
from banwu.errors import FileError
from banwu.library.signed.keys import PublicKey
from banwu.text import parse_toml

UNSEEN = ("/tmp", "/var/tmp", "/var/lib/banwu", "/var/cache/banwu", "/etc/banwu")  # private to the service, or purged
PACKAGED_FOLDER = Path("/srv/songs")  # the song folder in a fresh box's settings
SECRETS = ("token", "wifi_password")  # settings whose values are never printed
MOUNTING = {
    "cifs": "soft,iocharset=utf8,file_mode=0444,dir_mode=0555",
    "nfs": "soft,timeo=50,retry=0,nolock",
}
NEEDED = {  # Debian's packages, each with a file that shows it to be installed
    "cifs": {"cifs-utils": "sbin/mount.cifs"},
    "nfs": {"nfs-common": "sbin/mount.nfs"},
    "listen": {"libportaudio2": "usr/lib/*/libportaudio.so.2"},
    "mpv": {"mpv": "usr/bin/mpv"},
    "grabber_sound": {"alsa-utils": "usr/bin/alsaloop"},
    "kiosk": {
        "alsa-utils": "usr/sbin/alsactl",  # without it, sound cards stay muted
        "cage": "usr/bin/cage",
        "chromium": "usr/bin/chromium",
        "kbd": "usr/bin/chvt",
        "libpam-systemd": "lib/*/security/pam_systemd.so",
        "polkitd": "usr/bin/pkaction",  # without it, logind does not hand over the screen
        "xwayland": "usr/bin/Xwayland",
    },
}


@dataclass(frozen=True, repr=False)
class Changes:
    settings: str | None  # the file's new text
    values: list[str]  # that differ in it, as they may be shown
    files: dict[str, str | None]  # None for one that goes
    keys: list[PublicKey]
    closed: list[Path]  # folders on the way to the songs that the box's user cannot pass
    absent: list[Path]  # song folders
    barring: Barring
    warnings: list[str]

    def summary(self, machine: Machine) -> Iterator[str]:
        yield from (f"set {value}" for value in self.values)
        yield from (f"{'delete' if text is None else 'write'} {name}" for name, text in self.files.items())
        yield from (f"copy {source} to {copy}" for copy, source in self.barring.copies.items())
        yield from (f"add {entry} to never_dance" for entry in self.barring.entries)
        yield from (f"trust the key {key.name} ({key.id})" for key in self.keys)
        yield from (f"let the user {machine.user} pass through {folder}" for folder in self.closed)


def work_out(answers: Answers, machine: Machine) -> Changes:
    if not machine.settings.exists():
        raise FileError(machine.settings, "is missing: this sets up a box that has banwu's Debian package")
    _check_packages(answers, machine)
    folders = {place: Path(os.path.realpath(machine.at(place))) for place in answers.songs if isinstance(place, Path)}
    closed = []
    for place, folder in folders.items():
        try:
            closed += _closed_above(folder, machine)
        except FileError as error:
            raise answers.refusal(place, str(error)) from error
    with machine.as_user():
        settings = SettingsFile(machine.state, machine.settings)
    barring = work_out_barring(answers, machine, settings.settings.never_dance)
    never_dance = [*settings.settings.never_dance, *barring.entries]
    with machine.as_user():
        card = passed_card(answers, machine)
        tables = _tables(answers, settings.config, bool(card))
        _share_card_with_listener(tables, settings.config, card, machine)
        if _needs_no_songs(answers, settings.config, machine):
            tables["library"] = {"folders": []}
        backdrop = backdrop_settings(answers, settings, tables.get("player", {}))
        edits = {**backdrop, **tables}
        text = settings.edited({**edits, "never_dance": never_dance} if barring.entries else edits)
        config = parse(parse_toml(text), machine.settings.parent)[1] if text else settings.config
        warnings = barring_warnings(barring, never_dance, config, machine.state)
        record = store_in(machine.state).record()
    for key in answers.key:
        if key.id in (retired.id for retired in record.retired):
            raise answers.refusal(key, f"the key {key.id} was retired on this box, and is never trusted again")
    return Changes(
        settings=text,
        values=[*_differences(tables, settings.config), *(f'{name} = "{value}"' for name, value in backdrop.items())],
        files={name: text for name, text in _files(answers, machine, card).items() if machine.text(name) != text},
        keys=[key for key in answers.key if key.id not in (trusted.id for trusted in record.trusted)],
        closed=list(dict.fromkeys(closed)),
        absent=[folder for folder in folders.values() if not _there(folder)],
        barring=barring,
        warnings=warnings,
    )


def apply(changes: Changes, machine: Machine) -> list[str]:
    """Returns what did not start. Each file is replaced whole, so after a power cut a second run finishes."""
    for folder in changes.closed:
        machine.let_through(folder)
    for name, text in changes.files.items():
        machine.put(name, text)
    copy_recordings(changes.barring, machine)
    with machine.as_user():
        for key in changes.keys:
            store_in(machine.state).trust(key)
        if changes.settings is not None:
            SettingsFile(machine.state, machine.settings).write(changes.settings)
    return machine.restart([*changes.files, *[str(machine.settings)] * (changes.settings is not None)])


def _check_packages(answers: Answers, machine: Machine) -> None:
    needs: dict[object, str] = {share: share.kind for share in answers.shares}
    if answers.kiosk:
        needs["kiosk"] = "kiosk"
    has_kiosk = machine.at(KIOSK).exists() if answers.kiosk is None else answers.kiosk
    if has_kiosk and answers.backdrop and answers.backdrop.kind == "mpv":
        needs["backdrop"] = "mpv"
    if answers.grabber_sound:
        needs["grabber_sound"] = "grabber_sound"
    if answers.listen:
        needs["listen"] = "listen"
    elif answers.player and answers.player.by_ear:
        needs["player"] = "listen"
    for answer, need in needs.items():
        if missing := [package for package, file in NEEDED[need].items() if not any(machine.root.glob(file))]:
            raise answers.refusal(answer, f"this needs more of Debian: sudo apt install {' '.join(missing)}")


def _closed_above(folder: Path, machine: Machine) -> list[Path]:
    """A home folder, or the one in /media, is often its owner's alone. The song folder itself is never changed."""
    if any(folder.is_relative_to(machine.at(unseen)) for unseen in UNSEEN):
        raise FileError(folder, "is no place for songs: keep them in /srv, /media, /mnt or a home folder")
    if _there(folder) and not machine.admits(folder, os.R_OK | os.X_OK):
        fix = f"sudo setfacl -R -m u:{machine.user}:rX,d:u:{machine.user}:rX FOLDER"
        raise FileError(folder, f"cannot be read by the user {machine.user}: mount it for all to read, or run `{fix}`")
    parents = (parent for parent in reversed(folder.parents) if parent.is_relative_to(machine.root) and _there(parent))
    return [parent for parent in parents if not machine.admits(parent, os.X_OK)]


def _there(folder: Path) -> bool:
    return os.path.exists(folder)  # noqa: PTH110 (Path's raises on a failing disk)


def _tables(answers: Answers, config: Config, passes_sound: bool) -> dict[str, dict[str, object]]:
    tables: dict[str, dict[str, object]] = {}
    if answers.room is not None:
        tables["room"] = {"name": answers.room}
    if answers.songs:
        tables["library"] = {"folders": [str(SHARE_FOLDER if isinstance(at, Share) else at) for at in answers.songs]}
    if player := answers.player:
        tables["player"] = {"mpv": player.mpv and MPV_RELAY, "pikaraoke": player.pikaraoke}
    if answers.listen is not None:
        tables.setdefault("player", {})["listen"] = answers.listen
    elif answers.player and answers.player.by_ear and not config.player.listen:
        tables["player"]["listen"] = SHARED_INPUT if passes_sound else _only_sound_card(answers)
    if answers.hub is not None:
        tables["hub"] = {"url": answers.hub, "token": answers.hub_token}
    if answers.phones == is_loopback(config.network.host):
        tables["network"] = {"host": "0.0.0.0" if answers.phones else "127.0.0.1"}
    if answers.guests is not None:
        tables["guests"] = {"enabled": answers.guests}
    if answers.wifi_name is not None:
        tables.setdefault("guests", {}).update(wifi_name=answers.wifi_name, wifi_password=answers.wifi_password)
    return tables


def _share_card_with_listener(
    tables: dict[str, dict[str, object]], config: Config, card: str, machine: Machine
) -> None:
    wanted = str(tables.get("player", {}).get("listen", config.player.listen))
    name = input_for_listener(wanted, card, machine)
    if name != wanted:
        tables.setdefault("player", {})["listen"] = name


def _needs_no_songs(answers: Answers, config: Config, machine: Machine) -> bool:
    """A box that only listens would otherwise report the package's song folder as missing for ever."""
    only_listens = bool(answers.player and answers.player.by_ear) and not answers.songs
    return only_listens and config.folders == (PACKAGED_FOLDER,) and not _there(machine.at(PACKAGED_FOLDER))


def _only_sound_card(answers: Answers) -> str:
    """Its name goes into the settings, so that no card which is plugged in later is listened to."""
    inputs = sound_inputs()
    cards = [each for each in inputs if each.is_card]
    if len(cards) != 1:
        raise answers.refusal("player", f"add a line `listen = NAME` with the sound input: {describe_inputs(inputs)}")
    return cards[0].name


def _differences(tables: dict[str, dict[str, object]], config: Config) -> Iterator[str]:
    for table, values in tables.items():
        for key, value in values.items():
            if json.dumps(value) != json.dumps(getattr(getattr(config, table), key)):
                yield f"{table}.{key}" + ("" if key in SECRETS else f" = {json.dumps(value, ensure_ascii=False)}")


def _files(answers: Answers, machine: Machine, card: str) -> dict[str, str | None]:
    files: dict[str, str | None] = {GRABBER_SOUND: definition(card) if card else None}
    if answers.songs:
        files |= {LOGIN: _login(answers) if answers.user else None, SHARE: _mounting(answers)}
    if player := answers.player:
        files[MPV] = _environment(MPV_SOCKET=player.mpv) if player.mpv else None
    if answers.kiosk is not None and answers.kiosk != machine.at(KIOSK).exists():  # its options are a person's
        files[KIOSK] = _environment(STAGE_OPTIONS="") if answers.kiosk else None
    return files


def _login(answers: Answers) -> str:
    domain, _, user = answers.user.rpartition("\\")
    login = f"username={user}\npassword={answers.password}\n"
    return f"{login}domain={domain}\n" if domain else login


def _mounting(answers: Answers) -> str | None:
    if not (share := answers.share):
        return None
    anonymous = "guest" if share.kind == "cifs" else ""
    login = f"credentials={LOGIN}" if answers.user else anonymous
    options = ",".join(filter(None, [MOUNTING[share.kind], login, answers.share_options]))
    return _environment(SHARE=share.source, SHARE_TYPE=share.kind, SHARE_OPTIONS=options)


def _environment(**values: str) -> str:
    """As systemd's EnvironmentFile reads it."""
    escaped = {name: re.sub(r'["\\$`]', r"\\\g<0>", value) for name, value in values.items()}
    return "".join(f'{name}="{value}"\n' for name, value in escaped.items())
