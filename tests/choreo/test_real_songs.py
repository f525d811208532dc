import pytest

from banwu import Brief, analyze, choreograph
from banwu.terms import SELECTORS, STYLES
from tests.judging import SONGS, unlifelike, verdict


# With no songs there is still one case, since pytest would skip an empty list before `shared` could fail it in CI.
@pytest.mark.parametrize("number", range(max(len(SONGS), 1)))
def test_the_judge_passes_a_real_song_and_its_bodies_in_another_style_and_selector(shared, number):
    analysis = analyze(SONGS[number])
    dance = choreograph(analysis)
    figures, failed = verdict(dance, analysis)
    assert {name: figures[name] for name in failed} == {}
    assert unlifelike(dance, analysis) == {}

    brief = Brief(style=STYLES[number % len(STYLES)], selector=SELECTORS[number % len(SELECTORS)])
    _, failed = verdict(choreograph(analysis, brief), analysis)
    assert "body" not in failed.values(), failed

    if number % 3 == 0:
        _, failed = verdict(choreograph(analysis, Brief(selector="generate")), analysis)
        assert set(failed.values()) <= {"show"}, failed
