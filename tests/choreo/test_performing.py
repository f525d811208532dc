from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import replace as replace_choice

from banwu.choreo.baking.bake import bake
from banwu.choreo.brief import Brief
from banwu.choreo.dance import FPS
from banwu.choreo.planning.gesture_words import GestureTable
from banwu.choreo.planning.planner import plan
from banwu.choreo.sung_words import sung_words
from banwu.library.pack import STARTER, load_packs
from banwu.library.starter import starter_moves
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE, CHANNEL
from banwu.terms import LyricLine, Syllable
from tests.body import Body, norm
from tests.made_up import song

VERSE = "intro:2 verse:24 outro:2"
TURNS = tuple(move.name for move in starter_moves().moves if not move.interruptible and move.role == "dance")
NO_TURNS = Brief(banned=TURNS)


def line(start, *pieces, each=0.5):
    return LyricLine(tuple(Syllable(start + n * each, start + (n + 1) * each, text) for n, text in enumerate(pieces)))


def with_drive(analysis, drive):
    return replace(analysis, bars=tuple(replace(bar, drive=drive) for bar in analysis.bars))


@pytest.mark.parametrize(
    ("text", "gestures"),
    [
        ("你", ["you-softly"]),
        ("我的心", ["me", "heart"]),
        ("飛過月亮的眼淚", ["fly", "moon", "tears"]),
        ("说再见", ["goodbye"]),
        ("我們", ["everybody"]),
        ("I LOVE you, ｆｌｙ", ["love", "fly"]),
        ("You're young", ["you-softly"]),
        ("小心可愛的飛機", []),
        ("不爱了", []),
        ("can’t fly", []),
        ("butterfly gloves", []),
    ],
)
def test_whole_words_in_either_script_or_english_call_for_gestures(text, gestures):
    table = GestureTable([move for move in starter_moves().moves if move.role == "gesture"], with_chinese=True)
    assert [found.moves[0].name.removeprefix("gesture-") for found in table.mentions(line(0, text))] == gestures


def test_a_word_is_timed_by_its_first_syllable_or_by_its_place_in_the_line():
    assert [word[:2] for word in sung_words(line(10, "my ", "lo", "ve ", "飛"))] == [
        ("my", 10),
        ("love", 10.5),
        ("飞", 11.5),
    ]
    assert sung_words(line(10, "天上月亮", each=2))[2] == ("月", 11, 1)


def test_her_hand_is_at_her_eye_on_the_word_for_tears_and_only_the_lead_s():
    analysis = song(VERSE, 100, style="tender", lyrics=(line(19.3, "擦", "干", "泪"),))
    planned = plan(analysis, Brief(banned=TURNS, dancers=2))
    acted, plain = (bake(each).dancers for each in (planned, replace(planned, gestures=())))
    (gesture,) = planned.gestures
    assert gesture.stroke == pytest.approx(20.3, abs=0.2)
    body = Body(acted[0])
    assert norm(body.both("Hand") - body["head"][:, None])[round(FPS * gesture.stroke)].min() < 0.28
    changed = np.flatnonzero(norm(body.places - Body(plain[0]).places).max(1) > 0.01) / FPS
    assert 19 < changed[0] < changed[-1] < 22.5
    assert norm(body.both("Toes") - Body(plain[0]).both("Toes")).max() < 1e-4
    np.testing.assert_array_equal(acted[1].rotations, plain[1].rotations)


@pytest.mark.parametrize(("style", "tempo"), [("tender", 70), ("energetic", 135)])
def test_gestures_are_sparing_varied_and_clean_however_many_words_call_for_them(style, tempo):
    words = [move.words[0] for move in starter_moves().moves if move.role == "gesture"]
    lyrics = tuple(line(8 + 3 * n, words[n % len(words)], "啊") for n in range(40))
    planned = plan(song(f"intro:2 verse:{tempo // 2} outro:2", tempo, style=style, lyrics=lyrics))
    assert 6 <= len(planned.gestures) <= 14
    assert np.diff([gesture.stroke for gesture in planned.gestures]).min() >= 8
    assert len({gesture.move for gesture in planned.gestures}) >= 6
    assert Body(bake(planned).dancers[0]).faults() == []


def test_no_tender_gesture_is_made_over_a_driving_beat():
    analysis = song(VERSE, lyrics=(line(12, "heart"), line(24, "tears"), line(36, "kiss"), *[line(44, "la")] * 6))
    calm, driving = (plan(with_drive(analysis, drive), NO_TURNS).gestures for drive in (0.1, 0.8))
    assert [gesture.move for gesture in calm] == ["gesture-heart", "gesture-tears", "gesture-kiss"]
    assert [gesture.move for gesture in driving] == ["gesture-heartbeat"]


def test_a_gesture_spoils_no_entrance_or_ending_and_can_be_banned():
    analysis = song(VERSE, lyrics=(line(1.5, "fly"), line(28, "fly"), line(53.5, "fly")))
    assert [gesture.stroke for gesture in plan(analysis, NO_TURNS).gestures] == [28]
    assert plan(analysis, Brief(banned=(*TURNS, "gesture-fly"))).gestures == []


def test_a_pack_adds_words_and_takes_over_those_that_it_shares(tmp_path):
    own = '[move.swim]\nrole = "gesture"\nwords = "魚 飛，swim away"\narms = "low push wall low"'
    (tmp_path / "words.toml").write_bytes(own.encode("big5"))
    moves = load_packs([STARTER, tmp_path])
    for word in ("鱼", "飞", "Swim away"):
        (gesture,) = plan(song(VERSE, lyrics=(line(20, word),)), NO_TURNS, moves).gestures
        assert gesture.move == "swim"


def test_her_smile_is_widest_in_the_chorus_and_faintest_in_the_bridge(tmp_path):
    (tmp_path / "moves.toml").write_text('[move.step]\nfeet = "@step-touch"')
    (track,) = bake(plan(song("verse:4 chorus:4 bridge:4"), moves=load_packs([tmp_path]))).dancers
    verse, chorus, bridge = track.channels[[4 * FPS, 12 * FPS, 20 * FPS], CHANNEL["smile"]]
    assert bridge + 0.1 < verse < chorus - 0.25


def test_she_looks_at_the_room_though_a_move_turns_her_aside(tmp_path):
    (tmp_path / "moves.toml").write_text('[move.step]\nfeet = "@sway"\nfacing = "30"\nhead = "L.look*0.3"')
    planned = plan(song("verse:16"), moves=load_packs([tmp_path]))
    unmirrored = replace(planned, parts=(tuple(replace_choice(choice, mirrored=False) for choice in planned.parts[0]),))

    def headings(each):
        nose = q.rotate(forward(bake(each).dancers[0])[1][:, BONE["head"]], q.Z)
        return np.degrees(np.arctan2(nose[:, 0], nose[:, 2]))

    looking, as_written = headings(unmirrored), headings(replace(unmirrored, sections=()))
    assert abs(looking.mean()) < abs(as_written.mean()) - 15
