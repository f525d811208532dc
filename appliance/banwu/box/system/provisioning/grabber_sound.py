"""Passing a grabber's sound on to the speakers, and sharing its sound card with the listener.

A service of its own passes the sound on, so that neither the daemon nor the browser can interrupt it. A card can be
opened only once, so both that service and the listener read it through one of ALSA's `dsnoop` devices.
"""

import re
from contextlib import suppress

from banwu.box.ear.sound_inputs import SoundInput, input_called
from banwu.box.system.provisioning.machine import GRABBER_SOUND, Machine
from banwu.errors import BanwuError

SHARED_INPUT = "banwu_grabber"
_CARD_LINE = re.compile(r"^ *(\d+) \[(\S+) *\]: .*? - (.*)$", re.MULTILINE)  # of /proc/asound/cards
# Without DEV it would follow `defaults.pcm.device`, which a technician changes to send the output over HDMI.
_DEFINITION = """# Written by `banwu setup`.
pcm.{name} {{
    type plug
    slave.pcm "dsnoop:DEV=0,CARD={card}"
    hint.description "The grabber's sound, shared"
}}
"""


def card_called(name: str, machine: Machine) -> str:
    """ALSA's id of the card with that input. An error reads on from the name."""
    cards = _capture_cards(machine)
    return cards[input_called(name, list(cards))]


def definition(card: str) -> str:
    return _DEFINITION.format(name=SHARED_INPUT, card=card)


def shared_card(machine: Machine) -> str:
    """The id of the card whose sound is passed on now, if there is one."""
    found = re.search(r'CARD=([^"]+)"', machine.text(GRABBER_SOUND) or "")
    return found[1] if found else ""


def input_for_listener(wanted: str, card: str, machine: Machine) -> str:
    """What `player.listen` must say for the listener to hear `wanted`, while `card`'s sound is passed on."""
    if wanted == SHARED_INPUT and not card:
        names = (each.name for each, found in _capture_cards(machine).items() if found == shared_card(machine))
        return next(names, wanted)
    with suppress(BanwuError):  # it is no card, or none that is plugged in
        if wanted and card_called(wanted, machine) == card:
            return SHARED_INPUT
    return wanted


def _capture_cards(machine: Machine) -> dict[SoundInput, str]:
    """Named as PortAudio names them, but read from the kernel, which also lists a card that is in use."""
    cards = {}
    for number, card, title in _CARD_LINE.findall(machine.text("/proc/asound/cards") or ""):
        device = re.search(r"^name: (.*)$", machine.text(f"/proc/asound/card{number}/pcm0c/info") or "", re.MULTILINE)
        if device:
            cards[SoundInput(int(number), f"{title}: {device[1] or '-'} (hw:{number},0)", 2, 48_000)] = card
    return cards
