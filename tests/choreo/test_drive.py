"""The dance follows each bar's drive, and takes care where the style is in doubt."""

from dataclasses import replace

import numpy as np
import pytest

from banwu import Brief
from banwu.choreo.planning.planner import plan
from banwu.library.starter import starter_moves
from banwu.terms import SELECTORS, STYLES
from tests import made_up

CALM, HARD = 0.1, 0.9
SEEDS = range(4)
SURE = {"lyrical": 0.8, "tender": 0.08, "energetic": 0.06, "rock": 0.04, "rap": 0.02}
CLOSE_CALL = {"lyrical": 0.45, "rock": 0.4, "tender": 0.05, "energetic": 0.05, "rap": 0.05}
LABELLED = {"lyrical": 1.0, "rock": 0.0, "tender": 0.0, "energetic": 0.0, "rap": 0.0}


def song(driving, likelihoods=SURE, tempo=84, **options):
    """A song of 36 bars, whose bars with the numbers in `driving` have a hard beat."""
    analysis = made_up.song(style=next(iter(likelihoods)), tempo=tempo, **options)
    bars = (replace(bar, drive=HARD if number in driving else CALM) for number, bar in enumerate(analysis.bars))
    return replace(analysis, bars=tuple(bars), styles=tuple(likelihoods), likelihoods=likelihoods)


def danced(analysis, bars=range(36), seeds=SEEDS, **brief):
    """The lead's dance moves over any of these bars."""
    spans = [(analysis.bars[number].start - 0.01, analysis.bars[number].end - 0.01) for number in bars]
    plans = [plan(analysis, Brief(seed=seed, **brief)) for seed in seeds]
    moves = [
        each.library[choice.move]
        for each in plans
        for choice in each.parts[0]
        if any(choice.start < end and choice.counts[-1] > start for start, end in spans)
    ]
    return [move for move in moves if move.role == "dance"]


def vigour(moves):
    return np.mean([move.vigour for move in moves])


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize("style", [None, "lyrical", "tender"])
def test_no_tender_gesture_meets_a_driving_beat_though_the_verse_had_one_before(selector, style):
    drums = range(21, 36)  # they come in halfway through a move of the second verse
    analysis, brief = song(drums), {"selector": selector, "style": style, "seeds": range(2)}
    assert "tender" in {move.character for move in danced(analysis, range(18), **brief)}
    assert "tender" not in {move.character for move in danced(analysis, drums, **brief)}


@pytest.mark.parametrize("style", [None, *STYLES])
def test_the_last_chorus_grows_when_the_drums_come_in(style):
    first, last = range(10, 18), range(26, 34)
    analysis = song(last)
    assert vigour(danced(analysis, last, style=style)) > 1.1 * vigour(danced(analysis, first, style=style))


def test_a_chorus_that_drives_as_it_did_before_returns_with_the_same_dance():
    analysis = song([*range(10, 18), *range(26, 34)])
    assert danced(analysis, range(26, 34)) == danced(analysis, range(10, 18))


def test_a_chorus_returns_whole_though_the_band_dropped_out_for_its_first_bar_before():
    analysis = song([bar for bar in range(36) if bar != 10])
    first, last = ([move.name for move in danced(analysis, bars)] for bars in (range(10, 14), range(26, 30)))
    assert first == last


def test_the_cost_of_plodding_gives_slow_counts_more_steps_and_leaves_quick_counts_alone(monkeypatch):
    def steps_a_count(tempo):
        return np.mean([move.steps / move.counts for move in danced(song([], tempo=tempo))])

    slow, quick = steps_a_count(60), steps_a_count(100)
    monkeypatch.setattr("banwu.choreo.selectors.bars.PLODDING", 0)
    assert slow > steps_a_count(60)
    assert quick == steps_a_count(100)


def test_a_quick_song_that_was_called_lyrical_takes_every_beat_of_a_driving_chorus():
    def counts_in_the_chorus(analysis):
        start, end = analysis.bars[10].start - 0.01, analysis.bars[18].start - 0.01
        return sum(start < count < end for choice in plan(analysis).parts[0] for count in choice.counts)

    assert [counts_in_the_chorus(song(driving, tempo=156)) for driving in ((), range(36))] == [16, 32]


@pytest.mark.parametrize(("analysis", "rival"), [(song((), CLOSE_CALL), "rock"), (song(range(36)), "energetic")])
def test_a_close_call_or_a_beat_under_a_soft_style_gets_moves_that_suit_both_styles(analysis, rival):
    def suits_both(move):
        shared = {"lyrical", rival} & set(move.styles)
        return len(shared) >= (1 if move.character == "plain" else 2)

    assert all(map(suits_both, danced(analysis)))
    assert not all(map(suits_both, danced(analysis, style="lyrical")))


@pytest.mark.parametrize(
    ("likelihoods", "brief"),
    [(LABELLED, {}), (CLOSE_CALL, {"style": "lyrical"}), (CLOSE_CALL, {"styles": ("lyrical",)})],
)
def test_a_labelled_forced_or_only_style_is_not_in_doubt(likelihoods, brief):
    drums = range(18, 36)
    assert danced(song(drums, likelihoods), **brief) == danced(song(drums, LABELLED), style="lyrical")


@pytest.mark.parametrize(("meter", "tempo"), [("4/4", 84), ("4/4", 165), ("3/4", 100), ("3/8", 190)])
@pytest.mark.parametrize("style", STYLES)
def test_a_style_that_is_switched_off_is_never_drawn_on(style, meter, tempo):
    planned = plan(song(range(18, 36), CLOSE_CALL, tempo, meter=meter), Brief(styles=(style,), dancers=2))
    assert all(style in planned.library[choice.move].styles for choice in planned.choices)


def test_a_pack_with_only_tender_dances_still_dances_to_a_beat():
    others = tuple(move.name for move in starter_moves().moves if move.role == "dance" and move.character != "tender")
    assert danced(song(range(21, 36)), range(22, 34), banned=others)
