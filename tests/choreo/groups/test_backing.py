from itertools import combinations

import numpy as np
import pytest

from banwu import BanwuError, Brief, choreograph
from banwu.terms import STYLES
from tests.body import Body, norm
from tests.made_up import POP, song


@pytest.fixture(scope="module")
def seven():
    return choreograph(song(POP), Brief(dancers=7))


def floor_paths(dance):
    return np.stack([track.hips[:, ::2] for track in dance.dancers], 1)


@pytest.mark.parametrize(
    ("dancers", "meter", "tempo", "selector"),
    [(2, "4/4", 128, "bars"), (3, "3/4", 150, "bars"), (4, "4/4", 70, "fill"), (5, "4/4", 160, "bars"),
     (6, "3/8", 190, "fill-greedy"), (7, "4/4", 100, "bars")],
)  # fmt: skip
def test_nobody_collides_slides_or_leaves_the_stage(dancers, meter, tempo, selector):
    form = "intro:1 verse:8 chorus:16 interlude:2 verse:4 bridge:8 chorus:12 silence:6"
    analysis = song(form, tempo, meter, STYLES[dancers % 5], breaks={8: 1, 14: 0})
    dance = choreograph(analysis, Brief(dancers=dancers, selector=selector))
    paths = floor_paths(dance)
    assert min(norm(paths[:, a] - paths[:, b]).min() for a, b in combinations(range(dancers), 2)) > 0.6
    assert ((paths > (-3.5, -2.5)) & (paths < (3.5, 1.5))).all()
    assert [Body(track).faults() for track in dance.dancers] == [[]] * dancers


def test_the_formation_changes_with_the_section(seven):
    def places(section):
        return np.median(floor_paths(seven)[round(30 * (section.start + 4)) : round(30 * (section.start + 12))], 0)

    line, v, circle = (places(seven.sections[n]) for n in (1, 2, 6))
    assert np.ptp(line[1:, 1]) < 0.3
    assert (np.diff(v[[0, 1, 3, 5]], axis=0) * (1, -1) > 0.45).all()
    assert norm(circle[1:] - circle[0]) == pytest.approx(1.75, abs=0.5)
    assert circle[1, 1] > circle[0, 1] > circle[5, 1]


def test_a_chorus_has_unison_mirror_and_canon(seven):
    chorus = seven.sections[2]
    lead, right = (
        [c for c in seven.plan if c.dancer == n and chorus.start <= c.start < chorus.end - 8] for n in (0, 4)
    )
    seen = {
        (b.reason, b.move == a.move, b.mirrored != a.mirrored, b.start - a.start)
        for a, b in zip(lead, right, strict=False)
    }
    assert seen == {("unison", True, False, 0), ("mirror", True, True, 0), ("canon", True, False, 1)}


@pytest.mark.parametrize("dancers", [0, 8])
def test_there_are_one_to_seven_dancers(dancers):
    with pytest.raises(BanwuError, match="1 to 7"):
        Brief(dancers=dancers)
