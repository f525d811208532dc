import json

import pytest
from PIL import Image

from tests.command_line import invoke
from tests.songs import write_song


@pytest.fixture
def banwu(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BANWU_STATE", str(tmp_path / "state"))
    write_song("song.wav", bpm=120, seconds=16)
    return invoke


def heard(banwu, *arguments):
    return json.loads(banwu("analyze", "--json", *arguments).stdout)


def test_json_has_a_line_for_each_song_and_a_failure_does_not_stop_the_rest(banwu, tmp_path):
    (tmp_path / "empty.mp3").touch()
    result = banwu("analyze", "empty.mp3", "./song.wav", "--json")
    failed, song = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, failed) == (1, {"path": "empty.mp3", "error": "empty.mp3: is empty"})
    assert (song["path"], song["meter"], song["duration"]) == ("./song.wav", "4/4", pytest.approx(16, abs=0.05))
    assert song["tempo"] == pytest.approx(120, abs=1)
    assert set(song["downbeats"]) < set(song["beats"])
    assert (song["sections"][0]["start"], song["sections"][-1]["end"]) == (0, song["duration"])
    assert not (tmp_path / "state").exists()


def test_people_get_a_summary_and_one_line_for_each_trouble(banwu, tmp_path):
    (tmp_path / "song.lrc").write_text("[09:00.00]another song")
    result = banwu("analyze", "song.wav", "gone.mp3")
    assert result.stdout.startswith("song.wav: 0:16, 1")
    warning, error = result.stderr.splitlines()
    assert warning.startswith("Warning: song.wav has song.lrc beside it, ignored because")
    assert error == "Error: gone.mp3: cannot be read: No such file or directory"


def test_a_plot_is_drawn_for_each_song_whatever_its_name(banwu, tmp_path):
    write_song("$\\伴舞^$.wav", seconds=5)
    assert banwu("analyze", "song.wav", "$\\伴舞^$.wav", "--plot", "out.png").exit_code == 0
    for name in ("out-1.png", "out-2.png"):
        with Image.open(tmp_path / name) as picture:
            assert len(picture.getcolors(1 << 20)) > 50


def test_labels_follow_a_renamed_song_until_they_are_cleared(banwu, tmp_path):
    before = heard(banwu, "song.wav")
    for _ in range(2):  # half of what is heard, not of the last label
        assert banwu("label", "song.wav", "--style", "柔情", "--tempo", "half").exit_code == 0
    (tmp_path / "song.wav").rename("moved.wav")
    after = heard(banwu, "moved.wav")
    assert (after["style"], after["tempo"]) == ("tender", pytest.approx(60, abs=1))
    assert heard(banwu, "moved.wav", "--state", "elsewhere")["beats"] == before["beats"]
    assert banwu("label", "moved.wav", "--tempo", "auto").stdout == "moved.wav: style tender\n"
    assert banwu("label", "moved.wav", "--clear").stdout == "moved.wav: no labels\n"
    assert heard(banwu, "moved.wav") == before | {"path": "moved.wav"}


def test_a_wrong_label_stores_nothing(banwu):
    result = banwu("label", "song.wav", "--style", "rock", "--meter", "7/8")
    assert (result.exit_code, result.stderr) == (1, "Error: song.wav: '7/8' is no meter: use 4/4, 3/4, 3/8\n")
    assert banwu("label", "song.wav").stdout == "song.wav: no labels\n"


def test_the_list_of_one_box_labels_another(banwu, tmp_path):
    banwu("label", "song.wav", "--sections", "0 intro; 8 副歌", "--meter", "3/4")
    (tmp_path / "all.csv").write_bytes(banwu("label", "--list").stdout_bytes)
    assert banwu("label", "--csv", "all.csv", "--state", "other").stdout == "all.csv: labelled 1 song\n"
    song = heard(banwu, "song.wav", "--state", "other")
    assert (song["meter"], [section["label"] for section in song["sections"]]) == ("3/4", ["intro", "chorus"])
