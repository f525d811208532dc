"""What a set of answers changes on a box. All of it is worked out and checked before any of it is done."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from banwu.box.ear.sound_inputs import describe_inputs, sound_inputs
from banwu.box.packs.current import store_in
from banwu.box.software.keys import trust_key, trusted_keys
from banwu.box.state.config import Config, parse
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import Answers
from banwu.box.system.provisioning.backdrop import backdrop_settings, passed_card
from banwu.box.system.provisioning.barring import barring_warnings, work_out_barring
from banwu.box.system.provisioning.copies import lacking_copies, make_copies
from banwu.box.system.provisioning.edits import Edits, differences, edits_for
from banwu.box.system.provisioning.grabber_sound import SHARED_INPUT, definition, input_for_listener
from banwu.box.system.provisioning.machine import (
    GRABBER_SOUND,
    KIOSK,
    LOGIN,
    MPV,
    SHARE,
    Machine,
)
from banwu.box.system.provisioning.song_list import check_song_list, song_list_copy
from banwu.errors import FileError, message_of
from banwu.library.signed.keys import PublicKey
from banwu.messages import Message
from banwu.text import parse_toml

UNSEEN = ("/tmp", "/var/tmp", "/var/lib/banwu", "/var/cache/banwu", "/etc/banwu")  # private to the service, or purged
PACKAGED_FOLDER = Path("/srv/songs")  # the song folder in a fresh box's settings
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
    copies: dict[Path, Path]  # for each file that the box lacks, where it comes from
    barred: list[str]  # entries that never_dance lacks
    keys: list[PublicKey]
    software_keys: list[PublicKey]
    closed: list[Path]  # folders on the way to the songs that the box's user cannot pass
    absent: list[Path]  # song folders
    warnings: list[str]

    def summary(self, machine: Machine) -> Iterator[str]:
        yield from (f"set {value}" for value in self.values)
        yield from (f"{'delete' if text is None else 'write'} {name}" for name, text in self.files.items())
        yield from (f"copy {source} to {copy}" for copy, source in self.copies.items())
        yield from (f"add {entry} to never_dance" for entry in self.barred)
        yield from (f"trust the key {key.name} ({key.id})" for key in self.keys)
        yield from (f"trust the key {key.name} ({key.id}) for software" for key in self.software_keys)
        yield from (f"let the user {machine.user} pass through {folder}" for folder in self.closed)


def work_out(answers: Answers, machine: Machine) -> Changes:
    if not machine.settings.exists():
        raise FileError(machine.settings, "is missing: this sets up a box that has banwu's Debian package")
    _check_packages(answers, machine)
    check_folders(answers, machine)
    folders = {place: Path(os.path.realpath(machine.at(place))) for place in answers.folders}
    closed = []
    for place, folder in folders.items():
        try:
            closed += _closed_above(folder, machine)
        except FileError as error:
            raise answers.refusal("songs", message_of(error), place) from error
    with machine.as_user():
        settings = SettingsFile(machine.state, machine.settings)
    barring = work_out_barring(answers, machine, settings.settings.never_dance)
    never_dance = [*settings.settings.never_dance, *barring.entries]
    with machine.as_user():
        card = passed_card(answers, machine)
        edits = _edits(answers, settings, card, machine)
        text = settings.edited({**edits, "never_dance": never_dance} if barring.entries else edits)
        config = parse(parse_toml(text), machine.settings.parent)[1] if text else settings.config
        warnings = barring_warnings(barring, never_dance, config, machine.state)
        record = store_in(machine.state).record()
    for key in answers.key:
        if key.id in (retired.id for retired in record.retired):
            raise answers.refusal("key", Message("answer_key_retired", id=key.id), key)
    return Changes(
        settings=text,
        values=list(differences(edits, settings.settings, settings.config)),
        files={name: text for name, text in _files(answers, machine, card).items() if machine.text(name) != text},
        copies=barring.copies | lacking_copies(song_list_copy(answers, machine)),
        barred=barring.entries,
        keys=[key for key in answers.key if key.id not in (trusted.id for trusted in record.trusted)],
        software_keys=[key for key in answers.software_key if key not in trusted_keys()],
        closed=list(dict.fromkeys(closed)),
        absent=[folder for folder in folders.values() if not _there(folder)],
        warnings=[*warnings, *check_song_list(answers, config, knows_all_paths=not config.hub.url)],
    )


def apply(changes: Changes, machine: Machine) -> list[str]:
    """Returns what did not start. Each file is replaced whole, so after a power cut a second run finishes."""
    for folder in changes.closed:
        machine.let_through(folder)
    for name, text in changes.files.items():
        machine.put(name, text)
    make_copies(changes.copies, machine.as_user)
    for key in changes.software_keys:
        trust_key(key)
    with machine.as_user():
        for key in changes.keys:
            store_in(machine.state).trust(key)
        if changes.settings is not None:
            SettingsFile(machine.state, machine.settings).write(changes.settings)
    changed_settings = [] if changes.settings is None else [str(machine.settings)]
    return machine.restart([*changes.files, *changed_settings])


def check_folders(answers: Answers, machine: Machine) -> None:
    for place in answers.folders:
        folder = Path(os.path.realpath(machine.at(place)))
        if any(folder.is_relative_to(machine.at(unseen)) for unseen in UNSEEN):
            raise answers.refusal("songs", Message("answer_no_place_for_songs", folder=folder), place)


def packages_needed(answers: Answers, has_kiosk: bool) -> dict[str, dict[str, str]]:
    """For each answer that needs more of Debian, its part of `NEEDED`."""
    needs = {"songs": answers.share.kind} if answers.share else {}
    if answers.kiosk:
        needs["kiosk"] = "kiosk"
    if has_kiosk and answers.backdrop and answers.backdrop.kind == "mpv":
        needs["backdrop"] = "mpv"
    if answers.grabber_sound:
        needs["grabber_sound"] = "grabber_sound"
    if answers.listen:
        needs["listen"] = "listen"
    elif answers.player and answers.player.by_ear:
        needs["player"] = "listen"
    return {name: NEEDED[need] for name, need in needs.items()}


def _check_packages(answers: Answers, machine: Machine) -> None:
    has_kiosk = machine.at(KIOSK).exists() if answers.kiosk is None else answers.kiosk
    for name, packages in packages_needed(answers, has_kiosk).items():
        missing = [package for package, file in packages.items() if not any(machine.root.glob(file))]
        if missing:
            line = answers.share if name == "songs" else None
            raise answers.refusal(name, Message("answer_needs_packages", packages=" ".join(missing)), line)


def _edits(answers: Answers, settings: SettingsFile, card: str, machine: Machine) -> Edits:
    """With those that depend on the box's own devices and folders. `card` is the one whose sound is passed on."""
    config = settings.config
    edits = edits_for(answers, config, machine)
    if answers.player and answers.player.by_ear and answers.listen is None and not config.player.listen:
        edits["player"]["listen"] = SHARED_INPUT if card else _only_sound_card(answers)
    _share_card_with_listener(edits, config, card, machine)
    if _needs_no_songs(answers, config, machine):
        edits.setdefault("library", {})["folders"] = []
    return edits | backdrop_settings(answers, settings, edits.get("player", {}))


def _closed_above(folder: Path, machine: Machine) -> list[Path]:
    """A home folder, or the one in /media, is often its owner's alone. The song folder itself is never changed."""
    if _there(folder) and not machine.admits(folder, os.R_OK | os.X_OK):
        fix = f"sudo setfacl -R -m u:{machine.user}:rX,d:u:{machine.user}:rX FOLDER"
        raise FileError(folder, f"cannot be read by the user {machine.user}: mount it for all to read, or run `{fix}`")
    parents = (parent for parent in reversed(folder.parents) if parent.is_relative_to(machine.root) and _there(parent))
    return [parent for parent in parents if not machine.admits(parent, os.X_OK)]


def _there(folder: Path) -> bool:
    return os.path.exists(folder)  # noqa: PTH110 (Path's raises on a failing disk)


def _share_card_with_listener(edits: Edits, config: Config, card: str, machine: Machine) -> None:
    wanted = str(edits.get("player", {}).get("listen", config.player.listen))
    name = input_for_listener(wanted, card, machine)
    if name != wanted:
        edits.setdefault("player", {})["listen"] = name


def _needs_no_songs(answers: Answers, config: Config, machine: Machine) -> bool:
    """A room, or a box that only listens, would otherwise report the package's song folder as missing for ever."""
    dances_without = bool(answers.hub or (answers.player and answers.player.by_ear))
    has_none = config.folders == (PACKAGED_FOLDER,) and not _there(machine.at(PACKAGED_FOLDER))
    return answers.songs is None and dances_without and has_none


def _only_sound_card(answers: Answers) -> str:
    """Its name goes into the settings, so that no card which is plugged in later is listened to."""
    inputs = sound_inputs()
    cards = [each for each in inputs if each.is_card]
    if len(cards) != 1:
        raise answers.refusal("player", Message("answer_input_unnamed", describe_inputs(inputs)))
    return cards[0].name


def _files(answers: Answers, machine: Machine, card: str) -> dict[str, str | None]:
    files: dict[str, str | None] = {GRABBER_SOUND: definition(card) if card else None}
    if answers.songs is not None:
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
