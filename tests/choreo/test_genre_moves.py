from dataclasses import replace
from typing import get_args

import pytest

from banwu.choreo.brief import Brief
from banwu.choreo.planning.planner import plan
from banwu.library.pack import load_pack
from banwu.terms import STYLES, Genre
from tests.made_up import POP, song


def danced(analysis, brief=None, moves=None):
    planned = plan(analysis, brief, moves)
    return [planned.library[choice.move] for choice in planned.choices]


@pytest.mark.parametrize("genre", get_args(Genre))
@pytest.mark.parametrize(("style", "tempo"), [("energetic", 128), ("tender", 80)])
def test_a_song_of_a_genre_is_mostly_danced_with_several_of_that_genre_s_moves(genre, style, tempo):
    moves = danced(replace(song(POP, tempo, style=style), genres=(genre,)))
    dances = [move for move in moves if move.role == "dance"]
    own = [move.name for move in dances if genre in move.genres]
    assert len(own) > 0.7 * len(dances)
    assert len(set(own)) >= 5
    assert [move.name for move in moves if move.exclusive and genre not in move.genres] == []


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("selector", ["bars", "fill"])
def test_a_song_of_no_genre_has_no_move_that_is_kept_for_one(style, selector):
    moves = danced(song(POP, style=style), Brief(selector=selector, dancers=3))
    assert [move.name for move in moves if move.exclusive] == []


def test_a_pack_of_nothing_but_another_genre_s_moves_still_dances(tmp_path):
    (tmp_path / "moves.toml").write_text('[move.fan]\ngenres = "古风"\nexclusive = true\nfeet = "@step-touch"')
    assert {move.name for move in danced(song(), moves=load_pack(tmp_path))} == {"fan"}
