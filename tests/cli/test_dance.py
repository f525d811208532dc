import json

import numpy as np
import pytest
from PIL import Image

import banwu
from tests.songs import write_audio, write_song


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    path = tmp_path_factory.mktemp("songs") / "晴天.mp3"
    write_song(path, seconds=30)
    return path


def test_a_dance_lands_in_the_working_folder_and_not_beside_the_song(run, song):
    assert run("dance", song, "--dancers", 3, "--style", "ROCK").stdout == "晴天.dance\n"
    dance = banwu.load_dance("晴天.dance")
    assert (len(dance.dancers), dance.style, round(dance.tempo)) == (3, "rock", 120)
    assert list(song.parent.iterdir()) == [song]


def test_a_control_file_exports_to_bvh_at_either_rate_and_to_a_sheet(run, song, tmp_path):
    run("dance", song, "-o", "a.dance")
    frames = len(banwu.load_dance("a.dance").dancers[0])
    run("export", "a.dance", "-o", "a.BVH", "--fps", 60)
    assert f"Frames: {2 * frames - 1}\nFrame Time: 0.01666" in (tmp_path / "out/a.BVH").read_text()
    run("export", "a.dance", "-o", "a.png")
    with Image.open("a.png") as sheet:
        assert np.std(sheet) > 20


def test_explain_prints_each_choice_with_its_costs(run, song):
    printed = run("dance", song, "--explain").stdout
    assert all(choice.move in printed for choice in banwu.load_dance("晴天.dance").plan)
    assert all(f" {cost} " in printed for cost in ("music", "seam", "repeat", "centre"))


@pytest.mark.parametrize("content", [b"", b"not a song" * 100, None], ids=["empty", "undecodable", "silent"])
def test_a_bad_song_gets_one_line_and_no_output(run, tmp_path, content):
    bad = tmp_path / "bad.wav"
    write_audio(bad, np.zeros(100_000, np.int16)) if content is None else bad.write_bytes(content)
    result = run("dance", bad)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert str(bad) in result.stderr
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize(("output", "cause"), [("a.fbx", "suffix must be"), ("gone/a.bvh", "No such file")])
def test_a_bad_output_is_named(run, song, output, cause):
    result = run("dance", song, "-o", output)
    assert result.exit_code == 1
    assert f"{output}: " in result.stderr
    assert cause in result.stderr


def test_a_video_is_never_written_over_its_own_song(run, tmp_path):
    video = tmp_path / "song.mp4"
    write_song(video, seconds=6)
    before = video.read_bytes()
    assert "is the song itself" in run("dance", video, "-o", video).stderr
    assert video.read_bytes() == before


def test_moves_are_listed_and_previewed(run):
    listed = [json.loads(line) for line in run("moves", "list", "--json").stdout.splitlines()]
    assert {"name": "waltz-box", "meters": ["3/4", "3/8"]}.items() <= next(
        m for m in listed if m["name"] == "waltz-box"
    ).items()
    assert len(run("moves", "list").stdout.splitlines()) == len(listed)
    assert run("moves", "preview", "waltz-box").stdout == "waltz-box.png\n"
    with Image.open("waltz-box.png") as sheet:
        assert np.std(sheet) > 20
    assert "no move named 'walz'" in run("moves", "preview", "walz").stderr
