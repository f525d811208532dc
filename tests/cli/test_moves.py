import json
from pathlib import Path

import numpy as np
from PIL import Image


def pack(name, *moves):
    Path(name).mkdir()
    Path(name, "moves.toml").write_text("".join(f'[move.{move}]\nfamily = "from-{name}"\n' for move in moves))
    return name


def families(run, *packs):
    listed = run("moves", "list", "--json", *(word for each in packs for word in ("--moves", each))).stdout
    return {move["name"]: move["family"] for move in map(json.loads, listed.splitlines())}


def test_packs_that_are_named_together_are_mixed_and_the_later_wins(run):
    a, b = pack("a", "one", "both"), pack("b", "both", "two")
    assert families(run, a) == {"one": "from-a", "both": "from-a"}
    assert families(run, a, b) == {"one": "from-a", "both": "from-b", "two": "from-b"}


def test_the_starter_moves_lie_under_a_pack_unless_a_folder_has_their_name(run):
    mixed = families(run, pack("a", "one", "mambo"), "starter")
    assert (mixed["one"], mixed["mambo"], mixed["cha-cha"]) == ("from-a", "from-a", "latin")
    assert families(run, pack("starter", "own")) == {"own": "from-starter"}


def test_the_sheet_of_poses_has_a_pack_s_own_too(run):
    Path("pack").mkdir()
    faces = "".join(f"face{number} = {{ smile = 1 }}\n" for number in range(10))
    Path("pack/poses.toml").write_text(f"[face]\n{faces}")
    assert run("moves", "poses").stdout == "poses.png\n"
    run("moves", "poses", "--pack", "pack", "-o", "own.png")
    plain, own = (np.array(Image.open(name)) for name in ("poses.png", "own.png"))
    assert len(own) > len(plain)
    assert own[len(plain) :].std() > 10


def test_poses_are_drawn_only_as_a_picture(run):
    assert "poses.mp4: must be a .png" in run("moves", "poses", "-o", "poses.mp4").output
