import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from PIL import Image

from banwu import choreograph, export, load_dance, load_pack
from tests.body import Body
from tests.made_up import song


def listed(run, *words):
    return [json.loads(line) for line in run("moves", "list", "--json", *words).stdout.splitlines()]


def test_drafts_are_drawn_previewed_and_kept_and_then_dance_a_song(run):
    done = run("moves", "generate", "--style", "rock", "--count", 3, "--tempo", 110)
    assert done.stdout.splitlines() == ["drafts.dance: 18 of 18 phrases", "drafts-1.png", "drafts-2.png"]
    assert Image.open("drafts-1.png").height == pytest.approx(2 * Image.open("drafts-2.png").height, abs=2)
    drafts = listed(run, "--from", "drafts.dance")
    kept = [move["name"] for move in drafts if move["sections"] == ["chorus"]]
    assert len(set(kept)) == 3

    run("moves", "preview", kept[0], "--from", "drafts.dance", "-o", "drafted.dance")
    run("moves", "keep", "drafts.dance", *kept, "--pack", "new/pack")
    run("moves", "preview", kept[0], "--moves", "new/pack", "-o", "kept.dance")
    assert_allclose(*(Body(load_dance(name).dancers[0]).places for name in ("kept.dance", "drafted.dance")), atol=0.003)
    dance = choreograph(song("chorus:16", 110, style="rock"), moves=load_pack("new/pack"))
    assert {choice.move for choice in dance.plan} <= set(kept)
    assert Body(dance.dancers[0]).faults() == []


def test_keeping_drafts_fills_a_thin_cell(run):
    Path("pack").mkdir()
    Path("pack/a.toml").write_text('[move.a]\nstyles = "rap"\nfeet = "L.side R.close"\narms = "low side"')
    thin = (
        "moves",
        "generate",
        "--thin",
        "--moves",
        "pack",
        "--meter",
        "3/8",
        "--style",
        "tender",
        "--section",
        "verse",
    )
    run(*thin, "--count", 8)
    run(
        "moves",
        "keep",
        "drafts.dance",
        *(move["name"] for move in listed(run, "--from", "drafts.dance")),
        "--pack",
        "pack",
    )
    assert run(*thin).stdout.startswith("None of those cells has fewer than 8 moves")


def test_mistakes_are_named_and_keep_nothing(run):
    export(choreograph(song("verse:2")), "plain.dance")
    run("moves", "generate", "--style", "rap", "--section", "verse", "--count", 1)
    (name,) = (move["name"] for move in listed(run, "--from", "drafts.dance"))
    for words, cause in (
        (("keep", "drafts.dance", name, "other", "--pack", "pack"), "drafts.dance: has no phrase named 'other'"),
        (("keep", "plain.dance", name, "--pack", "pack"), "plain.dance: has no generated phrases"),
        (("keep", "drafts.dance", name, "--pack", "plain.dance"), "plain.dance/clips: cannot be written"),
        (("generate", "-o", "drafts.bvh"), "drafts.bvh: must be a .dance"),
        (("generate", "--count", 11), "past the limit of 300"),
    ):
        done = run("moves", *words)
        assert (done.exit_code, cause in done.stderr) == (1, True), done.stderr
    assert not Path("pack").exists()
