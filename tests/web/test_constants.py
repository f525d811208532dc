"""The pages repeat a few of the box's constants."""

import json
import re
import subprocess

import msgspec
import pytest

from banwu import terms
from banwu.box.backdrop.song_picture import PIECE_SECONDS
from banwu.box.state.config import Settings
from banwu.motion.formats.vrma import HAPPY_SHARE
from banwu.music import labels
from banwu.stage.avatar.looks import FEATURES, LOOKS
from banwu.stage.lights import CALMEST_FLASH, COLOUR_EASE, IDLE_LIGHTS, PULSE_DECAY
from banwu.stage.pages import BUILT

(OFFSET,) = (field.type for field in msgspec.inspect.type_info(Settings).fields if field.name == "offset_ms")


@pytest.mark.parametrize(
    ("file", "name", "value"),
    [
        ("box/terms", "STYLES: readonly Style[]", list(terms.STYLES)),
        ("box/terms", "LABELS: readonly Label[]", list(terms.LABELS)),
        ("stage/idle", "IDLE_LIGHTS: Lights", msgspec.to_builtins(IDLE_LIGHTS)),
        ("stage/song-video", "PIECE_SECONDS", PIECE_SECONDS),
        ("theatre/looks", "TROUPES", [[look.name for look in LOOKS if look.troupe == troupe] for troupe in FEATURES]),
        ("theatre/looks", "MOST_DANCERS", terms.MOST_DANCERS),
        ("theatre/lighting", "COLOUR_EASE", COLOUR_EASE),
        ("theatre/lighting", "PULSE_DECAY", PULSE_DECAY),
        ("theatre/lighting", "CALMEST_FLASH", CALMEST_FLASH),
        ("theatre/face", "HAPPY_SHARE", HAPPY_SHARE),
        ("console/sync-card", "MOST_OFFSET", OFFSET.le),
        ("console/corrections", "[SLOWEST, FASTEST]", [labels.SLOWEST, labels.FASTEST]),
    ],
)
def test_the_pages_agree_with_the_box(program, file, name, value):
    source = (BUILT.parent / "src" / f"{file}.ts").read_text("utf-8")
    (written,) = re.findall(rf"const {re.escape(name)} = (.*?);", source, re.DOTALL)
    assert json.loads(subprocess.check_output([program("node"), "--print", f"JSON.stringify({written})"])) == value
