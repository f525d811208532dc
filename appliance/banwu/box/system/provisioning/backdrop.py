"""What the answers say about the backdrop, checked against the rest of the box."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from banwu.box.backdrop.choice import Backdrops, video_devices
from banwu.box.state.config import changed
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import Answers
from banwu.box.system.provisioning.grabber_sound import card_called, shared_card
from banwu.box.system.provisioning.machine import Machine
from banwu.errors import BanwuError, message_of
from banwu.messages import Message


def backdrop_settings(answers: Answers, file: SettingsFile, player: Mapping[str, Any]) -> dict[str, str]:
    """Those that change. `player` is what the same answers change in that table."""
    if not answers.backdrop:
        return {}
    values = {"backdrop": answers.backdrop.kind, "grabber": answers.backdrop.grabber or file.settings.grabber}
    wanted = changed(file.settings, values)
    backdrops = Backdrops(replace(file.config.player, **player), box_is_player=False)
    if backdrops.missing_for(wanted.backdrop, wanted.grabber):
        raise answers.refusal("backdrop", _what_to_add(wanted.backdrop))
    return {name: value for name, value in values.items() if value != getattr(file.settings, name)}


def _what_to_add(backdrop: str) -> Message:
    if backdrop != "grabber":
        return Message("answer_backdrop_without_player", kind=backdrop)
    # Even the only camera is not taken unasked, since it may be a webcam.
    found = ", ".join(f'"{name}"' for name in video_devices()) or "none"
    return Message("answer_grabber_unnamed", found=found)


def passed_card(answers: Answers, machine: Machine) -> str:
    """ALSA's id of the card whose sound is to be passed on, or nothing."""
    if answers.grabber_sound is None:
        return shared_card(machine)
    try:
        return answers.grabber_sound and card_called(answers.grabber_sound, machine)
    except BanwuError as error:
        raise answers.refusal("grabber_sound", Message("answer_grabber_sound_absent", message_of(error))) from error
