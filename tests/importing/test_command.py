import shutil

import numpy as np
import pytest

from banwu import Brief, analyze, choreograph, load_dance, load_pack
from banwu.importing.tags import tags_in_name
from banwu.music.identity import song_id
from banwu.music.recording import recording_id
from banwu.music.synth.demo_song import write_demo_song
from banwu.music.synth.instruments import RATE
from tests.command_line import invoke
from tests.importing.capture_files import MIXAMO, write_bvh
from tests.running_box import running_box
from tests.songs import retag, song_samples, write_audio, write_song


def run(pack, *arguments):
    return invoke("moves", "import", "--pack", pack, *arguments)


def test_one_bad_file_does_not_stop_the_rest_and_the_report_says_why(tmp_path, capture):
    (bad := tmp_path / "<b>cut.bvh").write_bytes(capture.read_bytes()[:9000])
    result = run(tmp_path / "pack", bad, tmp_path / "gone.vmd", capture, "--style", "rock")
    assert result.exit_code == 1
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["cannot be imported", "cannot be read"]
    thin, summary = result.stdout.splitlines()[-2:]
    assert thin.startswith("In 4/4, 24 of 30 pairs of style and section have fewer than 8 moves.")
    assert summary.startswith("Imported 1 of 3 captures")
    page = (tmp_path / "pack/report/index.html").read_text()
    assert "&lt;b&gt;cut.bvh: cannot be imported: it is cut short" in page
    assert 'src="capture.png"' in page
    assert (tmp_path / "pack/report/capture.png").read_bytes().startswith(b"\x89PNG")
    assert load_pack(tmp_path / "pack").moves


def test_the_same_capture_gives_the_same_bytes_and_namesakes_are_both_kept(tmp_path, capture):
    for day in ("mon", "tue"):
        (tmp_path / day).mkdir()
        run(tmp_path / f"{day}-pack", shutil.copy(capture, tmp_path / day))
    assert (tmp_path / "mon-pack/clips/capture.clip").read_bytes() == (
        tmp_path / "tue-pack/clips/capture.clip"
    ).read_bytes()
    assert run(tmp_path / "both", tmp_path / "mon", tmp_path / "tue").exit_code == 0
    assert len(list((tmp_path / "both/clips").iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "meter"),
    [("44_rock_chorus_10_3", "4/4"), ("3-4_摇滚_副歌_10s_003", "3/4"), ("6_8_Rock_Chorus_10_1", "3/8")],
)
def test_a_keyed_file_name_gives_tags(name, meter):
    assert tags_in_name(name) == {"meter": meter, "styles": ("rock",), "sections": ("chorus",), "duration": 10}
    assert tags_in_name("2024_studio_day_10_3") == {}


def test_a_sheet_outranks_options_and_they_a_file_s_name(tmp_path, capture):
    files = [shutil.copy(capture, tmp_path / f"44_rock_chorus_20_{number}.bvh") for number in (1, 2, 3)]
    rows = "动作清单\r\n\r\n文件名;风格;艺术性\r\n44_ROCK_chorus_20_1;抒情、柔情;0,9\r\n"
    rows += "44_rock_chorus_20_3.bvh;jazz;\r\nlost;rap;\r\n"
    (sheet := tmp_path / "tags.csv").write_bytes(rows.encode("gbk"))
    result = run(tmp_path / "pack", *files, "--tags", sheet, "--artistry", "20%", "--tempo", 120)
    fills = [move for move in load_pack(tmp_path / "pack").moves if move.role == "fill"]
    assert [(move.styles, move.sections, move.artistry, move.counts) for move in fills] == [
        (("lyrical", "tender"), ("chorus",), 0.9, 40),
        (("rock",), ("chorus",), 0.2, 40),
    ]
    assert "line 5: 'jazz' is no style" in result.stderr
    assert "no capture was imported for line 6" in result.stderr


@pytest.mark.parametrize("text", ['leftHand = "Pfote"', '{"Pfote": "lefthand"}'])
def test_a_map_file_names_unknown_joints(tmp_path, text):
    capture = write_bvh(tmp_path / "capture.bvh", [name.replace("mixamorig:LeftHand", "Pfote") for name in MIXAMO])
    assert "Pfote" in run(tmp_path / "pack", capture).stderr
    (tmp_path / "map.txt").write_text(text)
    assert run(tmp_path / "pack", capture, "--map", tmp_path / "map.txt").exit_code == 0


def test_a_pin_finds_its_song_under_another_name(tmp_path, capture):
    song = write_demo_song(tmp_path)
    assert run(tmp_path / "pack", capture, "--pin", song).exit_code == 0
    assert len(load_pack(tmp_path / "pack")["capture-bar2"].embedding) == 32
    invoke("dance", song.rename(song.with_stem("renamed")), "--moves", tmp_path / "pack", "-o", tmp_path / "out.dance")
    moves = [choice.move for choice in load_dance(tmp_path / "out.dance").plan]
    assert "capture-song" in moves
    assert moves[-1] != "capture-song"


def test_a_pin_finds_its_song_after_the_tags_are_edited(tmp_path, capture):
    song = write_song(tmp_path / "hit.mp3", seconds=30)
    assert run(tmp_path / "pack", capture, "--pin", song).exit_code == 0
    library, analysis, first_id = load_pack(tmp_path / "pack"), analyze(song), song_id(song)
    retag(song, title="A new title")

    def is_pinned(brief):
        return "capture-song" in {choice.move for choice in choreograph(analysis, brief, library).plan}

    assert is_pinned(Brief(song=song_id(song), aliases=(recording_id(song),)))
    assert is_pinned(Brief(song=song_id(song), aliases=(first_id,)))
    assert not is_pinned(Brief(song=song_id(song)))


def test_a_pin_travels_in_a_signed_pack_to_a_box(tmp_path, capture, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BANWU_STATE", str(tmp_path / "state"))
    (tmp_path / "songs").mkdir()
    hit, other = (write_song(tmp_path / f"songs/{bpm}.wav", bpm=bpm, seconds=30) for bpm in (120, 110))
    run("hits", capture, "--pin", hit)
    for line in (
        "keygen chain",
        "keys add chain.pub",
        "sign hits --serial 1 --key chain.key -o new.banwupack",
        "install new.banwupack",
    ):
        result = invoke("moves", *line.split())
        assert result.exit_code == 0, result.output
    with running_box(tmp_path) as box:
        for song in (hit, other):
            box.dance(song)
            assert ("capture-song" in {choice["move"] for choice in box.timeline()["moves"]}) == (song == hit)


def test_a_routine_pinned_to_an_mp3_fires_on_a_video_of_the_recording_at_the_right_time(tmp_path, capture, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BANWU_STATE", str(tmp_path / "state"))
    titles = 3.3  # seconds
    mp3 = write_song(tmp_path / "studio/hit.mp3", seconds=30)
    sound = np.pad(song_samples(seconds=30), ((round(titles * RATE), 0), (0, 0)))
    video = write_audio(tmp_path / "songs/hit.mpg", sound)
    other = write_song(tmp_path / "songs/other.wav", seconds=30, key=2)
    run("hits", capture, "--pin", mp3)
    for line in (
        "keygen k",
        "keys add k.pub",
        "sign hits --serial 1 --key k.key -o a.banwupack",
        "install a.banwupack",
    ):
        assert invoke("moves", *line.split()).exit_code == 0
    (pin,) = load_pack(tmp_path / "hits").pins

    def routine_starts(song):
        box.dance(song)
        return [choice["start"] for choice in box.timeline()["moves"] if choice["move"] == "capture-song"]

    with running_box(tmp_path) as box:
        assert routine_starts(video)[0] == pytest.approx(pin.counts[0] + titles, abs=0.04)
        assert routine_starts(other) == []
    assert invoke("dance", video, "-o", "video.dance").exit_code == 0
    starts = [choice.start for choice in load_dance("video.dance").plan if choice.move == "capture-song"]
    assert starts[0] == pytest.approx(pin.counts[0] + titles, abs=0.04)


def test_a_capture_that_another_of_its_name_replaces_is_kept_out_of_the_way(tmp_path, capture):
    run(tmp_path / "pack", capture, "--style", "rock")
    first = (tmp_path / "pack/clips/capture.clip").read_bytes()
    run(tmp_path / "pack", capture, "--style", "rap")
    (kept,) = (tmp_path / "pack/clips").glob("capture.clip.replaced-*")
    assert kept.read_bytes() == first
    assert {move.styles for move in load_pack(tmp_path / "pack").moves if move.name.startswith("capture")} == {("rap",)}
