"""What a creator can ask of an export, through the command."""

import av
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from banwu.choreo.control_file import load_dance
from banwu.cli.commands.export import export as export_command
from banwu.errors import BanwuError
from banwu.motion.formats.gltf import Gltf
from banwu.stage.export import export
from banwu.stage.headless import BROWSERS
from banwu.stage.pages import built
from tests.songs import RATE, write_audio
from tests.web.drills import drill


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Export three dancers' four seconds. Videos are a quarter of their usual size."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("banwu.stage.video.LANDSCAPE", (320, 180))
    monkeypatch.setattr("banwu.stage.video.PORTRAIT", (180, 320))
    export(drill(4, dancers=3), "trio.dance")

    def run_export(output, *options):
        result = CliRunner().invoke(export_command, ["trio.dance", "-o", output, *options], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return tmp_path / output

    return run_export


def motion(bvh):
    return np.loadtxt(bvh.read_text().partition("Frame Time")[2].splitlines()[1:])


def pictures(path):
    with av.open(path) as file:
        # Of FFmpeg's two VP9 decoders, only libvpx reads the alpha.
        decoder = av.CodecContext.create("libvpx-vp9", "r") if path.suffix == ".webm" else file.streams.video[0]
        frames = [frame for packet in file.demux(video=0) for frame in decoder.decode(packet)]
        return np.array([frame.to_ndarray(format="rgba") for frame in frames], int)


def test_a_range_of_a_motion_is_those_frames_of_the_whole(run):
    whole = motion(run("whole.bvh"))
    assert motion(run("part.bvh", "--start", "0:01.5", "--end", "3")) == pytest.approx(whole[45:91], abs=0.01)
    assert len(motion(run("rest.bvh", "--start", "3", "--end", "9:00", "--fps", "60"))) == 61


def test_one_dancer_is_exported_where_she_stands_in_the_formation(run):
    third = load_dance("trio.dance").dancers[2]
    assert motion(run("third.bvh", "--dancer", "3"))[:, :3] == pytest.approx(100 * third.hips, abs=0.1)
    (alone,) = load_dance(run("third.dance", "--dancer", "3")).dancers
    assert alone.rotations == pytest.approx(third.rotations, abs=1e-3)
    assert len(Gltf.from_bytes(run("third.glb", "--dancer", "3").read_bytes()).tree["skins"]) == 1


def test_a_model_can_be_another_built_in_avatar(run):
    lan = Gltf.from_bytes(built("avatars/lan.vrm").read_bytes()).tree
    model = Gltf.from_bytes(run("lan.glb", "--avatar", "lan", "--dancer", "1").read_bytes()).tree
    assert model["accessors"][: len(lan["accessors"])] == lan["accessors"]


def test_a_contact_sheet_has_rows_for_the_range_alone(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr("banwu.stage.contact_sheet.write_contact_sheet", lambda dance, _: drawn.extend(dance.sections))
    export(drill(8), tmp_path / "sheet.png", start=5, end=7)
    assert [(section.label, section.start, section.end) for section in drawn] == [("chorus", 5, 7)]


def test_a_range_of_a_video_has_the_pictures_and_the_sound_of_that_time(program, run, tmp_path):
    program(*BROWSERS)
    sound = np.zeros((4 * RATE, 2), np.int16)
    sound[round(3.1 * RATE) :][:20] = 30_000
    song = write_audio(tmp_path / "click.flac", sound)
    video = run("part.mp4", "--start", "3", "--end", "3.2", "--portrait", "--dancer", "2", "--song", str(song))

    seen = pictures(video)
    assert seen.shape == (6, 320, 180, 4)
    red, green, blue, _ = np.moveaxis(seen[0], -1, 0)
    assert ((green > 150) & (green - blue > 50))[270:].sum() > 20  # by then the lyrics are half sung
    assert ((red > 180) & (blue < 130))[40:250, 50:130].sum() > 100  # her dress, in the middle
    with av.open(video) as file:
        blocks = list(file.decode(audio=0))
    loud = np.concatenate([block.to_ndarray()[0] for block in blocks]) > 0.3
    assert blocks[0].time + loud.argmax() / blocks[0].sample_rate == pytest.approx(0.1, abs=0.002)


@pytest.mark.parametrize(("name", "avatar"), [("alone.webm", "lan"), ("alone.mov", "mine.vrm")])
def test_a_transparent_video_holds_the_chosen_avatar_and_nothing_else(program, run, tmp_path, name, avatar):
    program(*BROWSERS)
    (tmp_path / "mine.vrm").write_bytes(built("avatars/lan.lite.vrm").read_bytes())
    song = write_audio(tmp_path / "quiet.flac", np.zeros((4 * RATE, 2), np.int16))
    options = [
        "--transparent",
        "--avatar",
        avatar,
        "--dancer",
        "1",
        "--start",
        "2",
        "--end",
        "2.1",
        "--song",
        str(song),
    ]
    seen = pictures(run(name, *options))
    assert len(seen) == 3
    red, _, blue, alpha = np.moveaxis(seen, -1, 0)
    assert 0.01 < (alpha > 250).mean() < 0.2
    assert (alpha < 8).mean() > 0.8
    assert (blue - red > 60)[alpha > 250].mean() > 0.2  # Lan wears blue, and the default wears red


@pytest.mark.parametrize("name", ["stage.webm", "stage.mov"])
def test_those_formats_hold_the_whole_stage_otherwise(program, run, name):
    program(*BROWSERS)
    seen = pictures(run(name, "--dancer", "1", "--end", "0.03"))
    assert (seen[..., 3] == 255).all()
    assert seen[0, :, :40, 2].mean() > 50


def test_a_file_that_is_no_avatar_is_named_and_no_other_avatar_is_filmed(program, run, tmp_path):
    program(*BROWSERS)
    Image.new("RGB", (4, 4)).save(tmp_path / "photo.vrm", "PNG")
    with pytest.raises(BanwuError, match=r"photo\.vrm.* no VRM avatar"):
        run("x.mp4", "--avatar", "photo.vrm")
    assert not (tmp_path / "x.mp4").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("x.mp4 --transparent", r"only for \.webm \.mov"),
        ("x.bvh --portrait", "portrait"),
        ("x.bvh --avatar lan", "an avatar"),
        ("x.glb --avatar mine.vrm", "an avatar from a file"),
        ("x.mp4 --avatar gone.vrm", r"gone\.vrm.* is no file, nor a built-in avatar: .*tao"),
        ("x.dance --start 1", "a range of time"),
        ("x.bvh --start 3 --end 2", "end after it starts"),
        ("x.bvh --start 1:00", "the dance ends at 4.0 s"),
        ("x.bvh --dancer 4", "no dancer 4: this dance has 3"),
    ],
)
def test_a_choice_that_cannot_be_honoured_is_refused(run, tmp_path, options, cause):
    with pytest.raises(BanwuError, match=cause):
        run(*options.split())
    assert not list(tmp_path.glob("x.*"))


@pytest.mark.parametrize("time", ["1:75", "-1", "nan", "soon", "1:5"])
def test_a_time_that_cannot_be_read_is_refused_with_an_example(time):
    result = CliRunner().invoke(export_command, ["a.dance", "-o", "a.bvh", "--start", time])
    assert result.exit_code == 2
    assert "1:23.5" in result.output
