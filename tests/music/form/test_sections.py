from dataclasses import replace

import numpy as np
import pytest

from banwu.music.form.sections import find_sections
from banwu.music.pulse.bars import lay_bars
from banwu.music.pulse.tracking import track
from banwu.music.song import listen
from banwu.music.synth import demo_song

CHORUS_STARTS = demo_song.starts(demo_song.FORM, demo_song.BPM)[[2, 4, 6]]


@pytest.fixture(scope="module")
def hearing(tmp_path_factory):
    return listen(demo_song.write_demo_song(tmp_path_factory.mktemp("demo")))


@pytest.fixture(scope="module")
def grid(hearing):
    return lay_bars(track(hearing))


def test_sections_do_not_depend_on_the_style_network(hearing, grid):
    other = replace(hearing, embedding=hearing.embedding[::-1], style=hearing.style[::-1])
    assert find_sections(other, grid, ()) == find_sections(hearing, grid, ())


def test_choruses_are_found_where_no_voice_is_heard(hearing, grid):
    sections = find_sections(replace(hearing, voice=np.zeros_like(hearing.voice)), grid, ())
    assert [each.start for each in sections if each.label == "chorus"] == pytest.approx(CHORUS_STARTS, abs=0.05)
