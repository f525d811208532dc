"""What the generator is shown. The network itself needs PyTorch, and is tried in tests/choreo/generate."""

import numpy as np
import pytest

from banwu.choreo.generate.cue import CUE_SIZE
from banwu.library.starter import starter_moves
from models.train.generator.examples import examples_of
from models.train.generator.lessons import choreographed
from models.train.generator.nearest import bars_of, nearest, training_bars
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
