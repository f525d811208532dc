from itertools import combinations

import numpy as np
import pytest

from banwu import BanwuError, Brief, choreograph
from banwu.terms import STYLES
from tests.body import Body, mix, norm
from tests.made_up import POP, song


@pytest.fixture(scope="module")
def seven():
    return choreograph(song(POP), Brief(dancers=7))


def limbs(track):
    """[every third frame, points, 3]: the head, elbows, wrists, fingertips, knees and toes."""
    body = Body(track[::3])
    fingertips = mix(body.both("LowerArm"), body.both("Hand"), 1.6)
    return np.hstack([body["head"][:, None], fingertips, *map(body.both, ("LowerArm", "Hand", "LowerLeg", "Toes"))])


def floor_paths(dance):
    return np.stack([track.hips[:, ::2] for track in dance.dancers], 1)


@pytest.mark.parametrize(
    ("dancers", "meter", "tempo", "selector"),
    [(2, "4/4", 128, "bars"), (3, "3/4", 150, "bars"), (4, "4/4", 70, "fill"), (5, "4/4", 160, "bars"),
     (6, "3/8", 190, "fill-greedy"), (7, "4/4", 100, "bars")],
)  # fmt: skip
def test_nobody_touches_hides_slides_or_leaves_the_stage(dancers, meter, tempo, selector):
    form = "intro:1 verse:8 chorus:16 interlude:2 verse:4 bridge:8 chorus:12 silence:6"
    analysis = song(form, tempo, meter, STYLES[dancers % 5], breaks={8: 1, 14: 0})
    dance = choreograph(analysis, Brief(dancers=dancers, selector=selector))
    paths = floor_paths(dance)
    for a, b in combinations(map(limbs, dance.dancers), 2):
        assert norm(a[:, :, None] - b[:, None]).min() > 0.06  # the thickness of a forearm
    in_picture = np.sort(paths[..., 0] * 9 / (9 - paths[..., 1]))  # as a camera 9 m away sees them
    hidden = np.diff(in_picture).min(1) < 0.3
    assert np.convolve(hidden, np.ones(30)).max() < 30
    assert ((paths > (-5, -3.5)) & (paths < (5, 2))).all()
    assert [Body(track).faults() for track in dance.dancers] == [[]] * dancers


def test_the_formation_changes_with_the_section(seven):
    def places(section):
        return np.median(floor_paths(seven)[round(30 * (section.start + 4)) : round(30 * (section.start + 12))], 0)

    line, v, arc = (places(seven.sections[n]) for n in (1, 2, 6))
    assert line[3, 1] - line[[1, 5], 1] == pytest.approx([1, 1], abs=0.3)
    assert (np.diff(v[[0, 1, 3, 5]], axis=0) * (1, -1) > 0.45).all()
    assert min(arc[5, 1], arc[0, 1]) > arc[3, 1] > arc[1, 1]


def test_a_chorus_has_unison_mirror_and_canon(seven):
    chorus = seven.sections[2]
    lead, *pair = (
        [c for c in seven.plan if c.dancer == n and chorus.start <= c.start < chorus.end - 8] for n in (0, 3, 4)
    )
    seen = {
        (b.reason, b.move == a.move, b.mirrored != a.mirrored, b.start - a.start)
        for backing in pair
        for a, b in zip(lead, backing, strict=False)
    }
    mirror = {("mirror", True, True, 0), ("mirror", True, False, 0)}  # one side mirrors the other
    assert seen == {("unison", True, False, 0), *mirror, ("canon", True, False, 1)}


@pytest.mark.parametrize("dancers", [0, 8])
def test_there_are_one_to_seven_dancers(dancers):
    with pytest.raises(BanwuError, match="1 to 7"):
        Brief(dancers=dancers)
