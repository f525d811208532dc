from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from banwu.choreo.previews import idle, preview_move
from banwu.library.grooves import is_groove
from banwu.library.move import FRAMES_PER_COUNT
from banwu.library.starter import starter_moves
from banwu.motion.legs import solve
from banwu.terms import LABELS, METERS, STYLES
from tests.body import Body, mix, norm, to_segment


@pytest.fixture(scope="module")
def library():
    return starter_moves()


def test_at_least_150_dances_differ_from_each_other_and_from_each_others_mirror_images(library):
    dances = [move for move in library.moves if move.role == "dance"]
    shapes = {False: [], True: []}
    for move, mirrored in product(dances, shapes):
        rig = library.rig(move)
        rig.mirror(mirrored)
        places = Body(solve(rig)).places[FRAMES_PER_COUNT : -1 : FRAMES_PER_COUNT // 2]
        places -= places[:, :1].mean(0) * (1, 0, 1)
        shapes[mirrored].append(np.resize(places, (48, *places.shape[1:])).ravel())
    apart = np.minimum(cdist(shapes[False], shapes[False]), cdist(shapes[False], shapes[True])) / np.sqrt(48 * 22)
    np.fill_diagonal(apart, np.inf)
    assert len(dances) >= 150
    assert [dances[index].name for index in np.flatnonzero(apart.min(1) < 0.06)] == [], "metres RMS"


@pytest.mark.parametrize("meter", METERS)
def test_every_cell_has_a_choice_and_every_style_its_staging(library, meter):
    for style in STYLES:
        moves = [move for move in library.moves if meter in move.meters and style in move.styles]
        assert {move.role for move in moves} >= {"dance", "entrance", "build", "ending", "walk"}
        for label in LABELS:
            assert sum(move.role == "dance" and label in move.sections for move in moves) >= 2, (style, label)


def test_every_move_is_clean_at_its_fastest(library):
    faults = {m.name: Body(preview_move(library, m.name, m.tempo[1]).dancers[0]).faults() for m in library.moves}
    assert {name: found for name, found in faults.items() if found} == {}


def test_forearms_never_pass_through_each_other_on_a_count(library):
    def gap(move):
        body = Body(solve(library.rig(move))[FRAMES_PER_COUNT::FRAMES_PER_COUNT])
        left = np.stack([mix(body["leftLowerArm"], body["leftHand"], share) for share in np.linspace(0, 1, 6)], 1)
        return to_segment(left, body["rightLowerArm"], body["rightHand"]).min()

    assert [move.name for move in library.moves if gap(move) < 0.025] == []


def test_no_written_move_holds_both_arms_straight_and_level_on_a_count(library):
    def is_a_cross(move):
        body = Body(solve(library.rig(move))[FRAMES_PER_COUNT::FRAMES_PER_COUNT])
        span = norm(body["leftHand"] - body["rightHand"])
        level = np.abs((body.both("Hand") - body.both("UpperArm"))[..., 1]).max(1) < 0.15
        return (level & (span > 1.15)).any()

    assert [move.name for move in library.moves if not is_groove(move) and is_a_cross(move)] == []


@pytest.mark.parametrize(("name", "counts"), [("step-touch-clap", [1, 3, 5, 7]), ("overhead-claps", [1, 3, 5, 7])])
def test_clapping_hands_meet_on_the_count_and_part_between(library, name, counts):
    dance = preview_move(library, name, 120)
    body = Body(dance.dancers[0])
    gaps = norm(body["leftHand"] - body["rightHand"])[np.rint(30 * np.array(dance.beats)).astype(int)]
    assert gaps[counts] == pytest.approx(0.035, abs=0.012)
    assert gaps[np.subtract(counts, 1)].min() > 0.3


def test_the_idle_loops_without_a_jump_and_keeps_moving():
    loop = idle()
    twice = loop[np.arange(2 * len(loop)) % len(loop)]
    assert Body(twice).faults() == []
    assert norm(np.diff(Body(twice).places, axis=0)).max() < 0.01
    assert np.abs(loop.channels[0] - loop.channels[-1]).max() < 0.05
