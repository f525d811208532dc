import numpy as np
import pytest

from banwu.choreo.previews import preview_move
from banwu.library.pack import compile_file
from tests.body import Body


@pytest.mark.parametrize("tempo", [96, 105, 118, 130])
def test_a_turn_leads_into_its_own_mirror_image_with_no_jump_of_the_hips(tmp_path, tempo):
    path = tmp_path / "moves.toml"
    path.write_text('[move.turn]\nfeet = "@march"\nfacing = "0 0 0 0 0 60 120 181"\n')
    body = Body(preview_move(compile_file(path), "turn", tempo, (False, True) * 2).dancers[0])
    across = body["leftUpperLeg"] - body["rightUpperLeg"]
    headings = np.degrees(np.unwrap(np.arctan2(across[:, 2], across[:, 0])))
    assert np.abs(np.diff(headings, 2)).max() < 20
