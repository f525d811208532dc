from itertools import pairwise

import numpy as np
import pytest

from banwu.choreo.brief import Brief
from banwu.choreo.dance import FPS
from banwu.ear.live_dancer import LiveDancer
from banwu.library.starter import starter_moves
from banwu.motion.track import Track
from banwu.music.live.forecast import Forecast
from banwu.music.live.mood import Mood
from banwu.stage.wire import poses_at
from banwu.terms import EMBEDDING_SIZE, STYLES
from tests.body import Body

AT_120 = Forecast(0.3, 0.5, 4, 1.0)


def mood(style="energetic", energy=0.5):
    likelihoods = {style: 1.0} | {other: 0.0 for other in STYLES if other != style}
    return Mood(likelihoods, energy, energy, np.full(EMBEDDING_SIZE, EMBEDDING_SIZE**-0.5))


def dances(seconds, pulse=lambda _: AT_120, feeling=lambda _: mood(), brief=lambda _: Brief(), places=()):
    """One for each second. The arguments are functions of the time."""
    dancer = LiveDancer(starter_moves(), brief(0), feeling(0), 0, places)
    return [dancer.renew(now, pulse(now), feeling(now), brief(now)) for now in range(seconds)]


def performed(parts):
    """The lead, with each dance cut to the next and no fade between them."""
    firsts = [round((now - part.start) * FPS) for now, part in enumerate(parts)]
    return Body(Track.joined([part.dance.dancers[0][at : at + FPS] for part, at in zip(parts, firsts, strict=True)]))


def counts_of(part):
    return np.array([part.start + count for choice in part.dance.plan for count in choice.counts])


def test_a_dance_stays_clean_for_minutes_and_what_it_keeps_does_not_grow():
    dancer, parts, kept = LiveDancer(starter_moves(), Brief(), mood(), 0, ()), [], []
    for now in range(135):
        parts.append(dancer.renew(now, AT_120, mood(), Brief()))
        kept.append((len(dancer._live.plan.choices), len(dancer._live.counting.times)))
    assert performed(parts).faults() == []
    assert all(part.start < now - 1 and part.start + part.dance.duration > now + 3 for now, part in enumerate(parts))
    assert (np.max(kept[90:], axis=0) <= 1.2 * np.max(kept[45:90], axis=0)).all()
    assert dancer._live.plan.duration < 100


def test_she_grooves_until_the_beat_is_sure_and_then_follows_each_change_of_it():
    waltz = Forecast(0.1, 0.62, 3, 1.0)
    parts = dances(24, pulse=lambda now: None if now < 5 else AT_120 if now < 14 else waltz)
    assert (parts[4].dance.beats, parts[12].dance.meter, parts[22].dance.meter) == ((), "4/4", "3/4")
    for part, pulse in ((parts[12], AT_120), (parts[22], waltz)):
        numbers = (counts_of(part) - pulse.downbeat) / pulse.period
        assert numbers == pytest.approx(numbers.round(), abs=0.01)
        assert {pulse.count(pulse.nearest(part.start + time)) for time in part.dance.downbeats} == {1}
    assert performed(parts).speed(1, 5) < 0.7 * performed(parts).speed(9, 14)
    for now, pair in enumerate(pairwise(parts), 1):
        before, after = (poses_at(part.dance, now - part.start) for part in pair)
        assert after.hips == pytest.approx(before.hips, abs=0.02)


def test_she_keeps_up_with_a_band_that_speeds_up_without_leaving_her_move():
    def pulse(now):
        period = 0.5 - 0.002 * now
        beats_so_far = -np.log(period / 0.5) / 0.002
        return Forecast(now - beats_so_far % 4 * period, period, 4, 1.0)

    parts = dances(20, pulse)
    for now, part in list(enumerate(parts))[6:]:
        beat = next(part.start + time for time in part.dance.beats if part.start + time > now)
        assert beat == pytest.approx(pulse(now).time(pulse(now).nearest(beat)), abs=0.03)
        assert all(len(choice.counts) % 4 == 0 for choice in part.dance.plan)


def test_style_and_vigour_follow_the_music():
    parts = dances(32, feeling=lambda now: mood("tender", 0.1) if now < 14 else mood("rock", 0.95))
    assert (parts[12].dance.style, parts[-1].dance.style) == ("tender", "rock")
    assert performed(parts).speed(22, 32) > 1.3 * performed(parts).speed(4, 14)


def test_a_new_brief_is_danced_within_a_few_bars():
    banned = tuple(move.name for move in starter_moves().moves if move.role == "dance" and move.counts != 4)
    later = Brief(dancers=3, styles=("rap",), banned=banned)
    parts = dances(16, brief=lambda now: Brief() if now < 6 else later)
    assert [len(part.dance.dancers) for part in parts] == [1] * 6 + [3] * 10
    assert parts[-1].dance.style == "rap"
    assert not {choice.move for choice in parts[-1].dance.plan} & set(banned)


def test_a_dance_is_renewed_less_often_while_nothing_changes():
    dancer = LiveDancer(starter_moves(), Brief(), mood(), 0, ())
    for now in range(6):
        dancer.renew(now, AT_120, mood(), Brief())
    assert not dancer.is_due(6, AT_120, Brief())
    assert dancer.is_due(7, AT_120, Brief())
    assert dancer.is_due(6, Forecast(0.36, 0.5, 4, 1.0), Brief())
    assert dancer.is_due(6, None, Brief())
    assert dancer.is_due(6, AT_120, Brief(dancers=2))


def test_she_starts_where_she_stands():
    (part,) = dances(1, places=[(0.8, 0.5)])
    assert poses_at(part.dance, -part.start).hips[0, ::2] == pytest.approx((0.8, 0.5), abs=0.12)
