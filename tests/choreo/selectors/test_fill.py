import pytest

from banwu import Brief
from banwu.choreo.planning.planner import plan
from tests.made_up import song


@pytest.mark.parametrize("selector", ["fill", "fill-greedy"])
def test_a_chorus_of_another_length_returns_with_its_dance(selector):
    analysis = song("verse:8 chorus:8 verse:8 chorus:13 outro:4")
    lead = plan(analysis, Brief(selector=selector)).parts[0]
    first, again = (
        [(choice.move, choice.mirrored) for choice in lead if chorus.start - 0.01 < choice.start < chorus.end - 0.01]
        for chorus in analysis.sections[1:4:2]
    )
    assert again[:3] == first[:3]
