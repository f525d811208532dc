"""Planning and baking a few bars at a time."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from banwu import BanwuError, Brief, choreograph
from banwu.choreo import long_tracks
from banwu.choreo.baking import bake as baking
from banwu.choreo.baking.bake import bake
from banwu.choreo.planning.planner import plan
from banwu.motion.track import Track
from banwu.terms import SELECTORS, LyricLine, Syllable
from tests.body import Body, norm
from tests.made_up import song

FORM = "silence:5 intro:2 verse:8 chorus:8 silence:20 bridge:8 chorus:8 outro:2 silence:8"
LYRICS = (LyricLine((Syllable(7, 30, "你好世界" * 9),)),)
TOLERANCE = 0.01  # metres between a joint baked in pieces and the same joint baked whole
MAKING_ROOM = 0.2  # the same for a backing dancer, whose neighbours may give way to what lies beyond a piece's margin


def joined(pieces):
    return [Track.joined(own) for own in zip(*(piece.dancers for piece in pieces), strict=True)]


def distance(a, b):
    return norm(Body(a).places - Body(b).places).max()


def test_a_dance_is_its_plan_baked():
    planned, dance = plan(song(), Brief(dancers=2)), choreograph(song(), Brief(dancers=2))
    assert planned.choices == dance.plan
    assert_array_equal(bake(planned).dancers[1].rotations, dance.dancers[1].rotations)


@pytest.mark.parametrize(
    ("selector", "dancers", "seconds"), [("bars", 1, 2), ("bars", 7, 13.37), ("fill", 2, 4), ("generate", 1, 7)]
)
def test_baking_in_pieces_agrees_with_baking_whole(selector, dancers, seconds):
    planned = plan(song(FORM, lyrics=LYRICS, breaks={6: 1}), Brief(selector=selector, dancers=dancers))
    pieces = []
    for until in np.arange(seconds, planned.duration + seconds, seconds):
        pieces.append(bake(planned, until=until, after=pieces[-1] if pieces else None))
    for dancer, (pieced, whole) in enumerate(zip(joined(pieces), bake(planned).dancers, strict=True)):
        assert distance(pieced, whole) < (MAKING_ROOM if dancer else TOLERANCE)
        assert_allclose(pieced.channels, whole.channels, atol=1e-3)


def test_frames_are_baked_only_once():
    planned = plan(song())
    with pytest.raises(BanwuError, match="nothing to bake"):
        bake(planned, until=3, after=bake(planned, until=4))


@pytest.mark.parametrize("selector", SELECTORS)
def test_music_that_is_heard_as_it_comes_is_danced_cleanly_two_bars_at_a_time(selector):
    whole, brief = song("verse:10 chorus:10 verse:6"), Brief(dancers=3, selector=selector)
    planned, pieces = None, []
    for bars in range(4, len(whole.bars) + 1, 2):
        heard = replace(whole, bars=whole.bars[:bars], duration=whole.bars[bars - 1].end)
        earlier = planned
        keep = (earlier, earlier.duration - 1) if earlier else None
        planned = plan(heard, brief, keep=keep, until=heard.duration)
        pieces.append(bake(planned, until=heard.duration - 2, after=pieces[-1] if pieces else None))
        if earlier:
            for old, new in zip(earlier.parts, planned.parts, strict=True):
                assert [(c.move, c.counts) for c in new[: len(old)]] == [(c.move, c.counts) for c in old]
    assert {planned.library[choice.move].role for choice in planned.choices}.isdisjoint({"ending", "bow", "idle"})
    counts = [count for choice in planned.parts[0] for count in choice.counts]
    assert max(b - a for a, b in pairwise(counts)) < 0.51
    assert [Body(track).faults() for track in joined(pieces)] == [[]] * 3


def test_a_plan_stops_at_the_bar_that_is_asked_for():
    assert plan(song(), until=12).parts[0][-1].counts[-1] == 11.5


def test_a_medley_is_baked_in_pieces_and_compressed_and_can_be_planned_again(monkeypatch):
    analysis, again = song(), Brief(dancers=3, style="rap")
    whole = choreograph(analysis, Brief(dancers=2))
    changed = choreograph(analysis, again, keep=(whole, 29.5))
    monkeypatch.setattr(baking, "LONGEST_PIECE", 15)
    monkeypatch.setattr(long_tracks, "LONG", 0)
    medley = choreograph(analysis, Brief(dancers=2))
    changed_medley = choreograph(analysis, again, keep=(medley, 29.5))
    for compressed, plain in zip(medley.dancers + changed_medley.dancers, whole.dancers + changed.dancers, strict=True):
        assert isinstance(compressed, long_tracks.CompressedTrack)
        assert distance(compressed, plain) < TOLERANCE
