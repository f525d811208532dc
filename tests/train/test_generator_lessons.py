"""What the generator is shown. The network itself needs PyTorch, and is tried in tests/choreo/generate."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from banwu.choreo.generate.cue import CUE_SIZE, plain_cue
from banwu.importing.music import music_of
from banwu.library.move import frames_at
from banwu.library.starter import starter_moves
from banwu.music.style import prototypes
from models.train.generator.examples import examples_of
from models.train.generator.lessons import captured, choreographed, set_to_music
from models.train.generator.nearest import bars_of, nearest, training_bars
from models.train.generator.people import is_held_out
from tests.importing.capture_files import TEMPO, imported, write_positions
from tests.made_up import song


@pytest.mark.parametrize(("meter", "tempo", "steps"), [("4/4", 110, 8), ("3/4", 100, 6), ("3/8", 190, 4)])
def test_lessons_follow_the_music_and_most_have_other_arms(meter, tempo, steps):
    library = starter_moves()
    lessons = list(choreographed(library, [("one", song("verse:24", tempo, meter))]))
    assert max(lesson.cue.steps for lesson in lessons) == steps
    assert all(meter in lesson.move.meters for lesson in lessons)
    verse, chorus = ([each.move.vigour for each in lessons if each.cue.section == s] for s in ("verse", "chorus"))
    assert np.mean(chorus) > 1.2 * np.mean(verse)

    examples = examples_of(library, lessons)
    assert examples.cues.shape == (len(lessons), CUE_SIZE)
    written = [bars_of(lesson.rig(library), lesson.cue.steps) for lesson in lessons]
    changed = nearest(np.concatenate(list(training_bars(examples))), written) > 0.03
    assert changed.mean() > 0.5


def test_a_capture_is_learnt_with_its_music_s_accents_and_the_pose_that_came_before(tmp_path):
    analysis = replace(song("verse:4 chorus:8", TEMPO), prototypes=prototypes())
    rng = np.random.default_rng(0)
    analysis = replace(analysis, bars=tuple(replace(bar, accents=rng.random(8)) for bar in analysis.bars))
    library = imported(write_positions(tmp_path / "take.npz"), music=music_of(analysis, "hit")).clip.library()
    lesson, mirrored, *_ = (lesson for lesson in captured(library) if lesson.move.name == "take-bars3-4")
    assert_allclose(lesson.cue.accents, np.r_[analysis.bars[2].accents, analysis.bars[3].accents], atol=0.01)
    assert (lesson.mirrored, mirrored.mirrored) == (False, True)
    last_count_before = frames_at([library["take-bars1-2"]], [7])
    ours, theirs = (library.poses(frame, False) for frame in (np.array(lesson.previous[:1]), last_count_before))
    assert_allclose(ours.turns[:, 1:-2], theirs.turns[:, 1:-2], atol=0.001)


def test_people_without_music_get_music_of_their_style_that_is_accented_as_they_are(tmp_path):
    library = imported(write_positions(tmp_path / "take.npz"), styles=("rap",)).clip.library()
    people = replace(library, moves=(library["take-bars3-4"],))
    rng = np.random.default_rng(0)
    cues = [replace(plain_cue(("4/4", style, "verse")), accents=rng.random(16)) for style in ("rap", "rock") * 200]
    lessons = list(set_to_music(people, cues))
    assert {(each.cue.style, each.cue.tempo, each.mirrored) for each in lessons} == {
        ("rap", TEMPO, False),
        ("rap", TEMPO, True),
    }
    assert min(np.corrcoef(each.cue.accents, each.move.accents)[0, 1] for each in lessons) > 0.2


def test_everyone_who_dances_one_routine_is_on_one_side_of_the_split():
    sides = [
        {is_held_out(f"gHO_sBM_cAll_d{dancer}_mHO{dancer % 6}_ch{routine:02}") for dancer in range(19, 25)}
        for routine in range(1, 41)
    ]
    assert set(map(frozenset, sides)) == {frozenset([False]), frozenset([True])}
