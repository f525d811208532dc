"""A real box's live stream, played by the real mpv."""

import os
import re
import subprocess
from contextlib import ExitStack, suppress
from itertools import islice

import av
import numpy as np
import psutil
import pytest
from PIL import Image

from banwu.box.state.devices import Devices
from banwu.box.stream.relay import MOST_VIEWERS
from banwu.box.stream.soundtrack import SAMPLE_RATE
from banwu.stage.headless import BROWSERS
from tests.command_line import invoke
from tests.guests import WITH_GUESTS, scanned
from tests.running_box import PATIENCE, running_box, until
from tests.songs import RATE, song_samples, write_audio
from tests.web.screenshots import has_banner

ON = "[network]\nstream = true"
AFAR = {"x-forwarded-for": "192.0.2.7"}
TONE = 3000  # Hz


@pytest.fixture(scope="module")
def box(tmp_path_factory, program):
    program(*BROWSERS)
    folder = tmp_path_factory.mktemp("stream")
    (folder / "songs").mkdir()
    with running_box(folder, settings=WITH_GUESTS + ON) as running:
        yield running


def streamers(box):
    found = []
    for child in psutil.Process(box.process.pid).children():
        with suppress(psutil.Error):
            if "banwu.box.stream.streamer" in child.cmdline():
                found.append(child)
    return found


def have_ended(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(runs, processes))


def test_mpv_plays_the_moving_dancer_with_the_songs_sound_and_then_nothing_is_left_running(box, program, tmp_path):
    band = np.tile(song_samples(seconds=16), (12, 1))  # long enough for a busy machine to start the browser
    tone = 8000 * np.sin(2 * np.pi * TONE * np.arange(len(band)) / RATE)
    song = box.dance(write_audio(box.songs / "song.flac", (band / 2 + tone[:, None]).astype(np.int16)))
    box.http.get(f"/api/songs/{song['id']}/audio", headers={"Range": "bytes=0-1"})
    assert not streamers(box)

    command = [program("mpv"), "--no-config", "--no-ytdl", "--length=3", f"--network-timeout={PATIENCE}"]
    outputs = ["--vo=image", f"--vo-image-outdir={tmp_path}", "--ao=pcm", f"--ao-pcm-file={tmp_path / 'heard'}"]
    no_proxy = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    arguments = [*command, *outputs, "--audio-format=s16", "--ao-pcm-waveheader=no", f"{box.url}/api/stream"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=no_proxy) as mpv:
        try:
            (streamer,) = until(lambda: streamers(box))
            started = [streamer, *until(streamer.children)]
            said = mpv.communicate(timeout=3 * PATIENCE)[0]
        finally:
            mpv.kill()
    assert mpv.returncode == 0, said
    assert "h264" in said

    first, *_, last = (np.array(Image.open(file), int) for file in sorted(tmp_path.glob("*.jpg")))
    dress_at_first, dress_at_last = ((seen[..., 0] > 180) & (seen[..., 2] < 130) for seen in (first, last))
    assert min(dress_at_first.mean(), dress_at_last.mean()) > 0.003
    assert (dress_at_first ^ dress_at_last).mean() > 0.001
    rate, heard = SAMPLE_RATE, np.fromfile(tmp_path / "heard", "<i2")[::2]
    assert np.abs(np.fft.rfft(heard[-rate:]))[TONE] / (rate / 2) == pytest.approx(8000, rel=0.3)
    until(lambda: have_ended(started))


def test_viewers_share_one_streamer_up_to_a_limit_and_a_revoked_screen_is_cut_off(box, tmp_path):
    assert box.http.get("/api/stream", headers=AFAR).status_code == 401
    added = invoke("devices", "add", "lobby", "--role", "screen", "--state", box.state)
    (address,) = re.findall(r"/api/stream\?ticket=\S+", added.stderr)
    assert box.http.get(address + "0", headers=AFAR).status_code == 401

    with ExitStack() as stack:
        for _ in range(MOST_VIEWERS - 1):
            stack.enter_context(box.http.stream("GET", "/api/stream"))
        lobby = stack.enter_context(box.http.stream("GET", address, headers=AFAR))
        assert box.http.get("/api/stream").json()["code"] == "stream"
        assert len(streamers(box)) == 1

        chunks, recording = lobby.iter_bytes(), tmp_path / "joined-late.ts"

        def has_picture():
            with recording.open("ab") as file:
                file.write(next(chunks))
            with suppress(av.FFmpegError, IndexError), av.open(recording) as file:
                return any(file.decode(video=0))

        until(has_picture)
        devices = Devices(box.state)
        devices.revoke(next(device.id for device in devices.all() if device.name == "lobby"))
        until(lambda: next(chunks, None) is None)
    until(lambda: not streamers(box))


def test_a_guests_birthday_is_in_the_stream(box, tmp_path):
    with scanned(box) as phone, av.open(f"{box.url}/api/stream", timeout=PATIENCE) as stream:
        pictures = (picture.to_image() for picture in stream.decode(video=0))

        def shows_the_banner():
            phone.tap("birthday")
            *_, latest = islice(pictures, 5)
            latest.save(tmp_path / "stream.png")
            return has_banner(latest)

        assert not has_banner(next(pictures))
        until(shows_the_banner)
    until(lambda: not streamers(box))


def test_a_box_with_no_chromium_says_so_to_each_viewer(tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path, settings=ON, env=os.environ | {"PATH": str(tmp_path)}) as box:
        for _ in range(2):
            reply = box.http.get("/api/stream")
            assert reply.status_code == 503
            assert "apt install chromium" in reply.json()["error"]


def test_the_stream_is_off_by_default(tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path) as box:
        reply = box.http.get("/api/stream")
        assert reply.status_code == 404
        assert "network.stream" in reply.json()["error"]
        assert not streamers(box)
