from dataclasses import replace

import numpy as np
import pytest

from banwu.box.live.celebrating import BREATHER, LETTING_GO, Celebrating
from banwu.box.live.clock import Reading
from banwu.box.live.scene import Scene
from banwu.choreo import celebration_moves, previews
from banwu.motion.skeleton import BONE, BONES
from tests.box.made_up import ramp

DANCING = Scene("dancing", dance=ramp(seconds=60), reading=Reading(rate=1.0))  # its bars start at 1, 3, 5 … seconds
STEP = 1 / 60


@pytest.fixture(scope="module")
def celebrations():
    return celebration_moves.baked()


@pytest.fixture(scope="module")
def standing():
    return previews.idle()[:2]  # two dancers


def run(celebrating, standing, scene, start, end, offset=0.0, allowed=True):
    """Each frame's time, what is showing, and the poses."""
    frames = []
    for now in np.arange(start, end, STEP):
        poses = celebrating.over(standing, now, scene, offset, allowed)
        frames.append((now, celebrating.showing(now), poses))
    return frames


def first_showing(frames, occasion):
    return next(now for now, showing, _ in frames if showing == occasion)


@pytest.mark.parametrize(
    ("scene", "asked", "offset", "expected"),
    [
        (DANCING, 3.2, 0.0, 5.0),
        (DANCING, 4.8, 0.0, 7.0),  # the arms could not get there in time
        (DANCING, 3.2, 0.25, 4.75),
        (replace(DANCING, reading=Reading(rate=1.25)), 2.6, 0.0, 4.0),
        (replace(DANCING, dance=ramp(seconds=4.5)), 3.2, 0.0, 5.0),  # a live dance, which ends before its next bar
        (Scene(), 3.2, 0.0, 3.65),
    ],
)
def test_a_cheer_starts_on_the_next_bar_or_at_once_where_there_is_none(
    celebrations, standing, scene, asked, offset, expected
):
    (celebrating := Celebrating(celebrations)).ask("cheer")
    frames = run(celebrating, standing, scene, asked, asked + 3, offset)
    assert first_showing(frames, "cheer") == pytest.approx(expected, abs=2 * STEP)


@pytest.mark.parametrize("occasion", ["cheer", "birthday"])
def test_the_arms_go_up_and_come_back_smoothly_while_the_rest_dances_on(celebrations, standing, occasion):
    (celebrating := Celebrating(celebrations)).ask(occasion)
    rotations = np.array([poses.rotations for *_, poses in run(celebrating, standing, DANCING, 0, 12)])
    turned = 2 * np.arccos(np.abs((rotations * standing.rotations).sum(-1)).clip(0, 1))
    steps = 2 * np.arccos(np.abs((rotations[1:] * rotations[:-1]).sum(-1)).clip(0, 1))
    below = [BONE[bone] for bone in BONES if bone in ("hips", "spine") or bone.endswith(("Leg", "Foot"))]
    assert np.degrees(turned[:, :, BONE["leftUpperArm"]].max(0)).min() > 90
    assert np.degrees(steps.max()) < 20
    assert (rotations[:, :, below] == standing.rotations[:, below]).all()
    assert np.degrees(turned[[0, -1]]).max() < 0.5


def test_twenty_cheers_are_one_and_a_birthday_waits_its_turn(celebrations, standing):
    celebrating, frames = Celebrating(celebrations), []
    for tap in range(20):
        celebrating.ask("cheer")
        celebrating.ask("birthday")
        frames += run(celebrating, standing, DANCING, tap / 10, (tap + 1) / 10)
    frames += run(celebrating, standing, DANCING, 2, 40)
    shown = [showing for _, showing, _ in frames]
    assert [each for each, before in zip(shown[1:], shown, strict=False) if each and not before] == [
        "cheer",
        "birthday",
    ]
    assert first_showing(frames, "birthday") > max(now for now, showing, _ in frames if showing == "cheer") + BREATHER


def test_it_is_broken_off_with_all_that_wait_when_the_dancers_must_rest(celebrations, standing):
    (celebrating := Celebrating(celebrations)).ask("birthday")
    celebrating.ask("cheer")
    assert run(celebrating, standing, DANCING, 0, 2)[-1][1] == "birthday"
    assert run(celebrating, standing, DANCING, 2, 2.1 + LETTING_GO, allowed=False)[-1][2] is standing
    assert not any(showing for _, showing, _ in run(celebrating, standing, DANCING, 3, 15))
