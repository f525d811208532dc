from dataclasses import replace

import numpy as np
import pytest

from banwu import Brief, load_pack
from banwu.choreo.planning.planner import plan
from banwu.library import grooves
from banwu.library.starter import starter_moves
from models.train.generator.nearest import SAME_BAR, bars_of, nearest
from models.train.generator.people import danced_by_people
from tests.made_up import song

FORM = "intro:2 verse:17 chorus:8 interlude:8 chorus:8 outro:2"


def grooved_share(analysis, label, library=None, **brief):
    """Of the counts that are danced in the sections with a label, over three seeds."""
    sections = [section for section in analysis.sections if section.label == label]
    counts = []
    for seed in range(3):
        planned = plan(analysis, Brief(seed=seed, **brief), library)
        for choice in planned.choices:
            if any(section.start - 0.01 <= choice.start < section.end - 0.01 for section in sections):
                counts += [grooves.is_groove(planned.library[choice.move])] * len(choice.counts)
    return np.mean(counts)


def starter_grooves():
    return [move for move in starter_moves().moves if grooves.is_groove(move)]


@pytest.mark.parametrize("tempo", [88, 124])
@pytest.mark.parametrize("style", grooves.STYLES)
def test_an_upbeat_song_grooves_in_verses_and_interludes_and_has_written_hooks_in_choruses(style, tempo):
    analysis = song(FORM, tempo, style=style)
    assert grooved_share(analysis, "verse") > 0.4
    assert grooved_share(analysis, "interlude") > 0.3
    assert grooved_share(analysis, "chorus") == 0


@pytest.mark.parametrize(("style", "meter"), [("tender", "4/4"), ("lyrical", "4/4"), ("rock", "3/4")])
def test_a_ballad_or_a_waltz_has_no_grooves(style, meter):
    assert grooved_share(song(FORM, 90, meter, style), "verse") == 0


def test_a_banned_groove_is_not_danced():
    assert grooved_share(song(FORM), "verse", banned=tuple(move.name for move in starter_grooves())) == 0


def test_a_pack_that_is_danced_alone_gets_no_grooves(tmp_path):
    (tmp_path / "one.toml").write_text('[move.only]\nfeet = "L.side R.close"\narms = "low side"')
    assert [move.name for move in load_pack(tmp_path).moves] == ["only"]


def test_a_song_does_not_run_the_network_for_them():
    broken = replace(starter_moves(), generator=b"not a network")
    assert grooved_share(song(FORM), "verse", broken) > 0.4


def test_no_groove_is_a_copy_of_a_capture(shared):
    people = danced_by_people(shared / "data")
    captured = [bars_of(people.rig(move), move.counts) for move in people.moves]
    made = np.concatenate([bars_of(starter_moves().rig(move), move.counts) for move in starter_grooves()])
    assert nearest(made, captured).min() > 0.95 * SAME_BAR
