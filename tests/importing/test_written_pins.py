"""`banwu moves pin`."""

from dataclasses import replace

import numpy as np
import pytest

from banwu import Brief, analyze, choreograph, load_dance, load_pack
from banwu.errors import FileError
from banwu.library.starter import starter_moves
from banwu.music.identity import song_id
from banwu.music.labels import Labels, Mark
from banwu.music.synth.instruments import RATE
from tests.body import Body
from tests.command_line import invoke
from tests.songs import FIRST_BEAT, song_samples, write_audio, write_song

MOVES = """
[defaults]
role = "routine"

[move.hit_one]
arms = "lowv clap lowv clap"

[move.hit_two]
arms = "tuck highv tuck highv"
"""


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BANWU_STATE", str(tmp_path / "state"))
    (tmp_path / "hits").mkdir()
    (tmp_path / "hits/moves.toml").write_text(MOVES)
    return tmp_path / "hits"


def pinned(plan):
    """The name and the time of each move that a pin starts."""
    return [(choice.move, choice.start) for choice in plan if "pinned" in choice.reason and choice.first_count == 0]


def test_written_moves_pinned_to_an_mp3_fire_on_a_video_of_the_recording_at_the_right_time(pack, tmp_path):
    titles = 3.3  # seconds
    mp3 = write_song(tmp_path / "hit.mp3", seconds=30)
    video = write_audio(tmp_path / "hit.mpg", np.pad(song_samples(seconds=30), ((round(titles * RATE), 0), (0, 0))))
    for line in (
        f"pin {mp3} hit_one hit_two --pack hits --start 8.3",
        "keygen k",
        "keys add k.pub",
        "sign hits --serial 1 --key k.key -o a.banwupack",
        "install a.banwupack",
    ):
        result = invoke("moves", *line.split())
        assert result.exit_code == 0, result.output
    assert invoke("dance", video, "-o", "video.dance").exit_code == 0
    dance = load_dance("video.dance")
    names, starts = zip(*pinned(dance.plan), strict=True)
    assert names[:4] == ("hit_one", "hit_two", "hit_one", "hit_two")
    assert starts[:4] == pytest.approx(titles + FIRST_BEAT + np.array([8, 10, 12, 14]), abs=0.05)
    assert "pinned" not in dance.plan[-1].reason
    assert "a joint pops" not in Body(dance.dancers[0]).faults()


def test_a_starter_move_is_pinned_to_the_choruses_until_it_is_banned(pack, tmp_path):
    song = write_song(tmp_path / "hit.flac", seconds=30)
    move = next(move.name for move in starter_moves().moves if move.role == "dance" and "4/4" in move.meters)
    assert invoke("label", song, "--sections", "0:00 verse; 0:16.5 chorus").exit_code == 0
    result = invoke("moves", "pin", song, move, "--pack", "new", "--chorus")
    assert result.exit_code == 0, result.output
    library = replace(starter_moves(), pins=load_pack(tmp_path / "new").pins)
    analysis = analyze(song, labels=Labels(sections=(Mark(0, "verse"), Mark(16.5, "chorus"))))
    plan = choreograph(analysis, Brief(song=song_id(song)), library).plan
    assert pinned(plan)[0] == (move, pytest.approx(FIRST_BEAT + 16, abs=0.05))
    assert pinned(choreograph(analysis, Brief(song=song_id(song), banned=(move,)), library).plan) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("hit_three", "no move named"), ("hit_one --start 99", "before the moves would start"), ("{bow}", "role bow")],
)
def test_a_pin_that_could_not_be_danced_is_refused(pack, tmp_path, arguments, cause):
    bow = next(move.name for move in starter_moves().moves if move.role == "bow")
    song = write_song(tmp_path / "hit.flac", seconds=10)
    result = invoke("moves", "pin", song, *arguments.format(bow=bow).split(), "--pack", pack)
    assert (result.exit_code, cause in result.output) == (1, True)
    assert not (pack / "pins").exists()


def test_a_damaged_pin_is_named(pack):
    (pack / "hit.pin").write_text("no pin")
    with pytest.raises(FileError, match=r"hit\.pin"):
        load_pack(pack)
