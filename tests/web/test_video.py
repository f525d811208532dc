from contextlib import closing, suppress
from dataclasses import replace

import av
import numpy as np
import psutil
import pytest

from banwu.errors import BanwuError
from banwu.stage.camera import Setup, film
from banwu.stage.export import export
from banwu.stage.headless import BROWSERS
from banwu.stage.video import write_video
from banwu.terms import LyricLine, Syllable
from tests.songs import RATE, write_audio
from tests.web.drills import drill


@pytest.mark.parametrize("fps", [30, 60])
def test_a_word_and_a_click_at_one_moment_share_a_frame_of_the_video(program, tmp_path, fps):
    program(*BROWSERS)
    frames, moment = 12, 7 / fps
    sound = np.zeros((RATE, 2), np.int16)
    sound[round(moment * RATE) :][:20] = 30_000
    song = write_audio(tmp_path / "click.flac", sound)
    dance = drill(frames / fps, lyrics=(LyricLine((Syllable(moment - 0.002, moment - 0.001, "国国国国"),)),))
    write_video(replace(dance, style="lyrical"), fps, tmp_path / "x.mp4", song, Setup((320, 180)))

    with av.open(tmp_path / "x.mp4") as file:
        pictures = list(file.decode(video=0))
    assert [picture.time for picture in pictures] == pytest.approx(np.arange(frames) / fps)
    red, green, blue = np.moveaxis([picture.to_ndarray(format="rgb24").astype(int) for picture in pictures], -1, 0)
    gold = ((green > 150) & (green - blue > 50))[:, 150:].sum(axis=(1, 2))
    assert np.flatnonzero(gold > 20).tolist() == list(range(7, frames))
    assert ((red > 180) & (blue < 130))[:, 40:130, 120:200].sum(axis=(1, 2)).min() > 100  # her dress, from frame 0 on

    with av.open(tmp_path / "x.mp4") as file:
        blocks = list(file.decode(audio=0))
    loud = np.concatenate([block.to_ndarray()[0] for block in blocks]) > 0.3
    assert blocks[0].time + loud.argmax() / blocks[0].sample_rate == pytest.approx(moment, abs=0.001)


def kill_chromium(part):
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if f"--type={part}" in " ".join(child.cmdline()):
                child.kill()


def test_a_film_goes_on_after_a_crash_with_the_same_frames(program):
    program(*BROWSERS)
    dance = drill(2, lyrics=(LyricLine((Syllable(0, 2, "国国国国"),)),))
    job, crashes = (dance, (np.arange(16) / 10).tolist(), Setup((160, 90))), {3: "gpu-process", 9: "renderer"}
    undisturbed, pictures = list(film(*job)), []
    for index, picture in enumerate(film(*job)):
        pictures.append(picture)
        if index in crashes:
            kill_chromium(crashes[index])

    def pixels_apart(these, those):
        return np.not_equal(these, those).any(axis=-1).sum(axis=(1, 2))

    assert pixels_apart(undisturbed[1:], undisturbed[:-1]).min() > 1000
    assert pixels_apart(pictures, undisturbed).max() <= 10  # a stray pixel may differ even with no crash


def test_a_gpu_that_keeps_crashing_ends_the_film_with_no_blank_frame(program, monkeypatch):
    program(*BROWSERS)
    monkeypatch.setattr("banwu.stage.camera.MOST_STARTS", 2)

    def watch(pictures):
        for picture in pictures:
            assert picture.any()
            kill_chromium("gpu-process")

    pictures = film(drill(1), [0.0] * 1000, Setup((160, 90)))
    with closing(pictures), pytest.raises(BanwuError, match=r"failed 2 times .* GPU process"):
        watch(pictures)


def test_a_missing_chromium_is_named_with_its_install_line(monkeypatch, tmp_path):
    monkeypatch.setattr("banwu.stage.headless.BROWSERS", ["no-such-browser"])
    with pytest.raises(BanwuError, match="apt install chromium"):
        export(drill(1), tmp_path / "x.mp4")
