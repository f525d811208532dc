"""Repeats and dancers differ as people's do."""

from dataclasses import replace
from itertools import combinations

import msgspec
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from banwu.choreo.baking.bake import bake
from banwu.choreo.dance import FPS
from banwu.choreo.plan import Plan, joined, lay
from banwu.library.pack import compile_file
from tests.body import Body, norm

BAR = 2 * FPS  # frames, at 120 counts a minute


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("moves") / "moves.toml"
    path.write_text('[move.clap]\nfeet = "L.side R.touch ~"\narms = "lowv clap"\n')
    return compile_file(path)


def plan_of(library, seconds, tempo=120, dancers=1):
    counts = np.arange(0, seconds, 60 / tempo).tolist()
    part = joined(lay([(library["clap"], False)], counts, "test"), seconds)
    parts = [[msgspec.structs.replace(choice, place=(3.0 * n, 0.0)) for choice in part] for n in range(dancers)]
    return Plan(library, tuple(parts), seconds, "energetic")


def bars_of(track):
    """[bars, BAR, joints, 3], without the first and last, wherever each one stands."""
    bars = Body(track).places[BAR : -BAR - 1].reshape(-1, BAR, 22, 3)
    return bars - Body(track).both("Toes")[BAR].mean(0)


def test_no_bar_is_danced_twice_alike_by_one_dancer_or_by_two_and_all_are_the_same_move(library):
    bars = np.concatenate([bars_of(track) for track in bake(plan_of(library, 20, dancers=2)).dancers])
    apart = [np.sqrt((norm(one - other) ** 2).mean()) for one, other in combinations(bars, 2)]
    assert min(apart) > 0.008
    assert np.median(apart) < 0.06


def test_the_same_plan_gives_the_same_frames(library):
    (one,), (other,) = (bake(plan_of(library, 6)).dancers for _ in range(2))
    assert_array_equal(one.rotations, other.rotations)


@pytest.mark.parametrize("tempo", [60, 90, 120, 150])
def test_every_clap_meets_on_its_count_at_any_tempo(library, tempo):
    body = Body(bake(plan_of(library, 16, tempo)).dancers[0])
    claps = np.arange(1, 15, 2) * FPS * 60 // tempo
    assert norm(body["leftHand"] - body["rightHand"])[claps] == pytest.approx(0.035, abs=0.01)
    assert body.faults() == []


def test_the_hips_keep_their_pace_when_the_counts_slow_to_half(library):
    def hips_speed(tempo):
        body = Body(bake(plan_of(library, 16, tempo)).dancers[0])
        return norm(np.diff(body["leftUpperLeg"] - body["rightUpperLeg"], axis=0)).mean()

    assert hips_speed(70) > 0.75 * hips_speed(140)


def test_habits_carry_on_when_a_live_plan_moves_its_time_0(library):
    plan = plan_of(library, 80)
    first = bake(plan, until=70)
    moved = replace(first, frames=range(-60 * FPS, 10 * FPS))
    (carried_on,), (unmoved,) = bake(plan, until=14, after=moved).dancers, bake(plan, until=74, after=first).dancers
    assert_allclose(carried_on.rotations[:, :2], unmoved.rotations[:, :2], atol=2e-3)
