"""The names that other tools give to a face's morphs, and what each does to our four channels."""

import re
from collections.abc import Mapping

import numpy as np

from banwu.text import plain

# MikuMikuDance's, VRM's, VRoid's and ARKit's names, as `_spelling` has them; and each one's share of a channel.
_EFFECTS: dict[str, dict[str, float]] = {
    "まばたき 笑い blink eyeclose eyejoy": {"leftBlink": 1, "rightBlink": 1},
    "ウィンク ウィンク2 blinkleft blinkl eyeblinkleft eyeblinkl eyeclosel": {"leftBlink": 1},
    "ウィンク右 ウィンク2右 blinkright blinkr eyeblinkright eyeblinkr eyecloser": {"rightBlink": 1},
    "にやり にっこり 口角上げ smile happy joy alljoy mthjoy mouthsmile": {"smile": 1},
    "relaxed fun allfun mthfun mouthsmileleft mouthsmileright mouthsmilel mouthsmiler": {"smile": 0.5},
    "あ ワ aa a mtha jawopen mouthopen": {"mouth": 1},
    "え お ee oh e o mthe mtho": {"mouth": 0.6},
    "い う ih ou i u mthi mthu": {"mouth": 0.3},
}
MOST_MORPHS = 100  # that are read from one capture; a real face has fewer with these names
_BY_NAME = {name: effect for names, effect in _EFFECTS.items() for name in names.split()}


def moves_the_face(morph: str) -> bool:
    return _spelling(morph) in _BY_NAME


def face_channels(morphs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """From morphs' weights [frames]. One that stays at 0 is left out: tools key them all on the first frame."""
    channels: dict[str, np.ndarray] = {}
    for morph, curve in morphs.items():
        weights = np.clip(np.nan_to_num(curve), 0, 1)
        if weights.any():
            for channel, share in _BY_NAME.get(_spelling(morph), {}).items():
                channels[channel] = np.minimum(channels.get(channel, 0) + share * weights, 1)
    return channels


def _spelling(morph: str) -> str:
    """Without a mesh's name, VRoid's prefix or separators."""
    own_name = re.split(r"[.:]|fcl_", plain(morph))[-1]
    return re.sub(r"[\s_-]", "", own_name)
