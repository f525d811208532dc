"""What the answers put into the settings file, as far as that depends on none of the box's devices or folders."""

import json
from collections.abc import Iterator
from typing import Any

from banwu.box.state.config import Config, Settings
from banwu.box.system.ports import is_loopback
from banwu.box.system.provisioning.answers import Answers
from banwu.box.system.provisioning.machine import MPV_RELAY, Machine
from banwu.box.system.provisioning.song_list import song_list_path

Edits = dict[str, Any]  # by key: a setting's value, or the values of a table
SECRETS = ("token", "wifi_password")  # settings whose values are never printed


def edits_for(answers: Answers, config: Config, machine: Machine) -> Edits:
    """`config` is what the box has now."""
    folders = None if answers.songs is None else [str(answers.on_box(place)) for place in answers.songs]
    tables: dict[str, dict[str, object]] = {
        "room": {"name": answers.room},
        "library": {"folders": folders, "quiet_hours": answers.quiet_hours},
        "player": _player(answers, machine),
        "hub": _hub(answers),
        "network": {"host": _host(answers, config)},
        "guests": _guests(answers),
        "lights": _lights(answers),
    }
    edits: Edits = {} if answers.offset is None else {"offset_ms": answers.offset}
    for table, values in tables.items():
        answered = {key: value for key, value in values.items() if value is not None}
        if answered:
            edits[table] = answered
    return edits


def differences(edits: Edits, now: Settings, config: Config) -> Iterator[str]:
    """The edits that change something, as they may be shown."""
    for name, edit in edits.items():
        if not isinstance(edit, dict):
            if edit != getattr(now, name):
                yield _shown(name, edit)
            continue
        for key, value in edit.items():
            if json.dumps(value, sort_keys=True) != json.dumps(getattr(getattr(config, name), key), sort_keys=True):
                yield f"{name}.{key}" if key in SECRETS else _shown(f"{name}.{key}", value)


def _shown(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _player(answers: Answers, machine: Machine) -> dict[str, object]:
    values: dict[str, object] = {}
    if answers.player:
        values |= {"mpv": MPV_RELAY if answers.player.mpv else "", "pikaraoke": answers.player.pikaraoke}
    values |= {"listen": answers.listen, "numbers": song_list_path(answers, machine)}
    if answers.prefix is not None:
        values["prefixes"] = {prefix.theirs: str(answers.folder_of(prefix)) for prefix in answers.prefix}
    return values


def _hub(answers: Answers) -> dict[str, object]:
    """A box is a hub or a room, so becoming one ends the other."""
    values: dict[str, object] = {}
    if answers.hub is not None or answers.is_hub:
        values |= {"url": answers.hub or "", "id": answers.hub_id, "token": answers.hub_token}
    values["serve"] = False if answers.hub else answers.is_hub
    return values


def _host(answers: Answers, config: Config) -> str | None:
    """One address that a person has chosen among the box's several stays."""
    if answers.phones != is_loopback(config.network.host):
        return None
    return "0.0.0.0" if answers.phones else "127.0.0.1"


def _guests(answers: Answers) -> dict[str, object]:
    password = None if answers.wifi_name is None else answers.wifi_password
    return {"enabled": answers.guests, "wifi_name": answers.wifi_name, "wifi_password": password}


def _lights(answers: Answers) -> dict[str, object]:
    nodes = () if answers.lamps == () else answers.lights  # with no lamps, there is nothing to send
    return {
        "nodes": None if nodes is None else list(nodes),
        "fixtures": None if answers.lamps is None else list(answers.lamps),
    }
