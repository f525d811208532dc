"""Seams between moves whose counts differ widely in length."""

import numpy as np
import pytest

from banwu.choreo.baking.bake import bake
from banwu.choreo.dance import FPS
from banwu.choreo.plan import Plan, joined, lay
from banwu.library.pack import compile_file
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE
from banwu.motion.smoothing import runs
from tests.body import Body

MOVES = """
[move.sway]
feet = "L R"
[move.hop]
feet = "jump.apart"
[move.switches]
feet = "L.point,L.close R.kickside,R.close"
tempo = [40, 100]
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("pack") / "moves.toml"
    path.write_text(MOVES)
    return compile_file(path)


def after_a_sway(library, name, sway_tempo, tempo):
    counts = np.cumsum([1, *[60 / sway_tempo] * 4, *[60 / tempo] * 4]).tolist()
    choices = lay([(library[move], False) for move in ("sway", name)], counts[:-1], "test")
    return bake(Plan(library, (joined(choices, counts[-1]),), counts[-1], "rock")).dancers[0]


def test_a_jump_does_not_float_after_very_slow_counts(library):
    toes = forward(after_a_sway(library, "hop", 40, 140))[0][:, [BONE["leftToes"], BONE["rightToes"]], 1]
    assert np.diff(runs(toes.min(1) > 0.04)).max() / FPS < 0.45


def test_steps_between_the_counts_do_not_snap_after_quick_counts(library):
    assert Body(after_a_sway(library, "switches", 165, 82)).faults() == []
