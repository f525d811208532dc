"""Finding the sound input that the settings name.

PortAudio lists its devices once, so only a fresh process sees a card that has been plugged in since.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from banwu.errors import BanwuError
from banwu.messages import Message

# These lead to whichever input the system prefers, which is as a rule a microphone.
DEFAULT_INPUTS = ("default", "sysdefault")
SOUND_SERVERS = ("pulse", "pipewire", "dsnoop")  # so do these, unless somebody has pointed them elsewhere
MOST_CHANNELS = 2
_CARD_NUMBER = re.compile(r" ?\(hw:\d+,(\d+)\)$")  # how PortAudio ends the name of an ALSA card's device


@dataclass(frozen=True)
class SoundInput:
    index: int
    listed_name: str  # as PortAudio has it: "USB Audio Device: - (hw:1,0)"
    channels: int
    rate: int

    @property
    def name(self) -> str:
        return _without_card_number(self.listed_name)

    @property
    def is_card(self) -> bool:
        return _CARD_NUMBER.search(self.listed_name) is not None


def sound_inputs() -> list[SoundInput]:
    """Those that this user can reach and that no program is using, less the default input."""
    try:
        import sounddevice
    except OSError as error:
        raise BanwuError(Message("no_portaudio")) from error

    return [
        SoundInput(
            device["index"],
            device["name"],
            min(device["max_input_channels"], MOST_CHANNELS),
            round(device["default_samplerate"]),
        )
        for device in sounddevice.query_devices()
        if device["max_input_channels"] and device["name"] not in DEFAULT_INPUTS
    ]


def input_called(name: str, inputs: Sequence[SoundInput]) -> SoundInput:
    """The input of that name, or else the only one with it in its name. An error reads on from the name."""
    wanted = _without_card_number(name.strip()).casefold()
    matches = [each for each in inputs if each.name.casefold() == wanted]
    if not matches:
        matches = [each for each in inputs if wanted in each.name.casefold() and each.name not in SOUND_SERVERS]
    if not matches:
        raise BanwuError(Message("input_absent", describe_inputs(inputs)))
    if len(matches) > 1:
        raise BanwuError(Message("input_ambiguous", describe_inputs(matches)))
    return matches[0]


def describe_inputs(inputs: Sequence[SoundInput]) -> Message:
    if not inputs:
        return Message("inputs_none")
    return Message("inputs_listed", names=", ".join(f'"{each.name}"' for each in inputs))


def _without_card_number(name: str) -> str:
    """Cards are numbered in the order in which they are found. A device's number on its own card stays."""
    found = _CARD_NUMBER.search(name)
    if not found:
        return name
    device = int(found[1])
    return name[: found.start()] + (f" (device {device})" if device else "")
