from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from msgspec import structs
from numpy.testing import assert_allclose, assert_array_equal

from banwu import BanwuError, Brief, choreograph, load_pack
from banwu.choreo.planning.repertoire import Repertoire
from banwu.library.generated import LibraryWithPhrases
from banwu.library.grooves import is_groove
from banwu.library.starter import starter_moves
from banwu.motion.skeleton import CHANNEL
from banwu.terms import METERS, SELECTORS, STYLES, LyricLine, Syllable
from tests.body import Body, norm
from tests.made_up import POP, song


def choices_in(dance, section):
    return [c for c in dance.plan if not c.dancer and section.start - 0.01 <= c.start < section.end - 0.01]


def moves_of(dance, role="dance"):
    moves = LibraryWithPhrases(starter_moves(), dance.phrases)
    return [choice for choice in dance.plan if moves[choice.move].role == role]


@pytest.fixture(scope="module")
def pop():
    return choreograph(song(POP))


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize("meter", METERS)
@pytest.mark.parametrize("tempo", [50, 75, 105, 135, 165, 200])
def test_bodies_are_clean_at_any_tempo(tempo, meter, selector):
    style = STYLES[(tempo // 5 + METERS.index(meter) + SELECTORS.index(selector)) % 5]
    analysis = song(tempo=tempo, meter=meter, style=style, breaks={9: 1, 14: 0}, odd_bars={5: 2, 21: 5})
    (track,) = choreograph(analysis, Brief(selector=selector)).dancers
    assert Body(track).faults() == []
    assert 0 <= (len(track) - 1) / 30 - analysis.duration < 1 / 30


@pytest.mark.parametrize("style", STYLES)
def test_the_chorus_is_bigger_than_the_verse_and_all_is_in_style(style):
    dance = choreograph(song(POP, tempo=96), Brief(style=style))
    verse, chorus = (Body(dance.dancers[0]).speed(section.start, section.end) for section in dance.sections[1:3])
    assert chorus > 1.3 * verse
    assert all(style in starter_moves()[choice.move].styles for choice in dance.plan)


def test_a_chorus_returns_as_it_was_and_a_verse_in_mirror_image(pop):
    verse, chorus, _, verse_again, chorus_again = (
        [(choice.move, choice.mirrored) for choice in choices_in(pop, section)] for section in pop.sections[1:6]
    )
    assert chorus_again == chorus
    assert verse_again[:4] == [(move, not mirrored) for move, mirrored in verse[:4]]
    assert not {move for move, _ in verse} & {move for move, _ in chorus}


def test_eight_counts_are_answered_on_the_other_side(pop):
    chorus = choices_in(pop, pop.sections[2])
    phrases = list(zip(chorus[::2], chorus[1::2], strict=True))
    assert all(call.move == answer.move for call, answer in phrases)
    assert sum(call.mirrored != answer.mirrored for call, answer in phrases) >= len(phrases) / 2


def test_the_show_has_an_entrance_builds_and_a_pose_on_the_last_note(pop):
    assert [choice.start for choice in moves_of(pop, "entrance")] == [0]
    assert [choice.end for choice in moves_of(pop, "build")] == [s.start for s in pop.sections if s.label == "chorus"]
    assert [choice.counts[-1] for choice in moves_of(pop, "ending")] == [pop.downbeats[-1]]


def test_the_dancer_idles_through_talk_enters_with_the_music_and_bows_to_applause():
    dance = choreograph(song("silence:12 verse:8 chorus:8 silence:15 chorus:8 silence:10"))
    body = Body(dance.dancers[0])
    assert [choice.start for choice in moves_of(dance, "entrance")] == [12, 59]
    assert len(moves_of(dance, "bow")) == 2
    assert max(body.speed(0, 11), body.speed(50, 58)) < body.speed(28, 40) / 4
    assert body.faults() == []


def test_a_lifted_foot_comes_down_before_the_other_steps(tmp_path):
    (tmp_path / "one.toml").write_text('[move.knees]\nfeet = "@step-knee"\narms = "low side"')
    dance = choreograph(song("verse:12", tempo=60, style="tender"), Brief(selector="fill"), load_pack(tmp_path))
    assert {choice.mirrored for choice in dance.plan} == {False, True}
    assert Body(dance.dancers[0]).both("Toes")[..., 1].min(1).max() < 0.035


def test_a_break_is_held():
    body = Body(choreograph(song(breaks={5: 0}), Brief(selector="fill")).dancers[0])
    assert body.speed(10.3, 11.3) < body.speed(6, 10) / 5


@pytest.mark.parametrize(("tempo", "beats_a_count"), [(60, 0.5), (120, 1), (190, 2)])
def test_extreme_tempi_are_danced_in_double_or_half_time(tempo, beats_a_count):
    counts = [count for choice in moves_of(choreograph(song(tempo=tempo))) for count in choice.counts]
    assert np.median(np.diff(counts)) == pytest.approx(60 / tempo * beats_a_count, abs=1e-3)


def test_bars_that_race_inside_a_section_are_danced_in_half_time():
    quick, slow = song("verse:4", tempo=280), song("silence:3.4286 verse:12")
    dance = choreograph(replace(slow, bars=quick.bars + slow.bars))
    counts = [count for choice in dance.plan for count in choice.counts]
    assert np.diff(counts).min() == pytest.approx(60 / 140, abs=0.01)


def test_moves_start_on_downbeats_after_an_odd_bar():
    dance = choreograph(song(odd_bars={3: 2, 12: 6}))
    assert {round(choice.start, 2) for choice in moves_of(dance)} <= set(np.round(dance.downbeats, 2))


def test_one_seed_gives_one_dance_and_other_seeds_and_songs_others(pop):
    assert_array_equal(choreograph(song(POP)).dancers[0].rotations, pop.dancers[0].rotations)
    for other in (choreograph(song(POP), Brief(seed=-1)), choreograph(song(POP, tempo=121))):
        ours, theirs = ({choice.move for choice in moves_of(dance)} for dance in (pop, other))
        assert len(ours & theirs) < len(ours | theirs) / 2


def test_shuffled_embeddings_worsen_the_match_of_move_to_music():
    analysis = song(POP)
    grooves = tuple(move.name for move in starter_moves().moves if is_groove(move))  # preferred whatever their match
    repertoire = Repertoire(starter_moves(), analysis, Brief(banned=grooves))

    def match(order):
        embeddings = repertoire.embeddings[order].tolist()
        moves = tuple(
            structs.replace(m, embedding=tuple(e), model="made-up")
            for m, e in zip(repertoire.moves, embeddings, strict=True)
        )
        library = replace(starter_moves(), moves=moves)
        plans = (moves_of(choreograph(analysis, Brief(seed=seed), library)) for seed in range(3))
        pairs = [(analysis.bars[round(c.start / 2)], repertoire.index[c.move]) for plan in plans for c in plan]
        return np.mean([bar.embedding @ repertoire.embeddings[move] for bar, move in pairs])

    count = len(repertoire.moves)
    assert match(np.random.default_rng(0).permutation(count)) < match(np.arange(count)) - 0.02


def test_with_its_style_off_a_song_dances_the_next_likeliest_and_never_a_banned_move(pop):
    assert choreograph(song(style="rock"), Brief(styles=("rap", "tender"))).style == "tender"
    banned = tuple({choice.move for choice in pop.plan})
    assert not {choice.move for choice in choreograph(song(POP), Brief(banned=banned)).plan} & set(banned)


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize("time", [0.0, 13.3, 36.0, 70.5, 500.0])
def test_planning_again_keeps_what_came_before_and_changes_at_a_bar(time, selector):
    analysis = song()
    old = choreograph(analysis)
    new = choreograph(analysis, Brief(style="rap", selector=selector), keep=(old, time))
    kept = slice(int(30 * time))
    assert_allclose(Body(new.dancers[0]).places[kept], Body(old.dancers[0]).places[kept], atol=1e-5)
    moves = LibraryWithPhrases(starter_moves(), new.phrases)
    assert all("rap" in moves[choice.move].styles for choice in new.plan if choice.start > time + 5)
    assert {round(choice.start, 2) for choice in moves_of(new)} <= set(np.round(new.downbeats, 2))
    assert Body(new.dancers[0]).faults() == []


def test_a_song_with_no_beat_is_filled_gently_with_timed_clips():
    dance = choreograph(song("verse:14 chorus:9", tempo=70, steady=False, style="lyrical"))
    ends = [choice for choice in dance.plan if choice.biarc]
    assert [choice.reason.rsplit("_", 1)[0] for choice in ends][:2] == ["clip 4/4_lyrical_verse_20"] * 2
    assert 0 < sum(choice.costs["frames"] for choice in ends if choice.start < dance.sections[0].end) <= 30
    body = Body(dance.dancers[0])
    assert 0.1 < body.speed() < Body(choreograph(song()).dancers[0]).speed() / 1.5
    assert body.faults() == []


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize("form", ["verse:1", "verse:150", "verse:1 chorus:1 silence:3 chorus:1"])
def test_any_length_of_section_is_danced_to_its_end(form, selector):
    analysis = song(form, tempo=130)
    dance = choreograph(analysis, Brief(selector=selector, dancers=2))
    counts = [count for choice in dance.plan if not choice.dancer for count in choice.counts]
    assert all(0 < b - a < 2 for a, b in pairwise([-0.1, *counts, analysis.duration + 0.1]))


def test_a_song_too_short_for_a_bar_stands():
    (track,) = choreograph(song("verse:1", odd_bars={0: 1})).dancers
    assert norm(np.diff(Body(track).places, axis=0)).max() < 0.01


@pytest.mark.parametrize("selector", SELECTORS)
def test_a_pack_of_one_move_dances_any_song(tmp_path, selector):
    (tmp_path / "one.toml").write_text('[move.only]\nstyles = "rock"\nfeet = "L.side R.close"\narms = "low side"')
    library = load_pack(tmp_path)
    dance = choreograph(song("silence:4 verse:40 chorus:9", meter="3/4"), Brief(selector=selector, dancers=2), library)
    assert {choice.move for choice in dance.plan} - set(LibraryWithPhrases.alone(dance.phrases).phrases) == {"only"}
    assert norm(Body(dance.dancers[0])["hips"][:, ::2]).max() < 2
    with pytest.raises(BanwuError, match="no move to dance"):
        choreograph(song(), Brief(banned=("only",)), library)


def test_the_mouth_opens_once_a_syllable_and_the_eyes_blink():
    lyrics = (LyricLine((Syllable(1, 3, "你好世界"), Syllable(4, 5, "hello"))),)
    channels = choreograph(song("silence:7 verse:2", lyrics=lyrics)).dancers[0].channels[: 6 * 30]
    assert np.sum(np.diff((channels[:, CHANNEL["mouth"]] > 0.5).astype(int)) == 1) == 6
    assert channels[:, CHANNEL["leftBlink"]].max() == 1
