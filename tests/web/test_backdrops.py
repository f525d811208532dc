"""The dancer over each kind of video, in real Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from pathlib import Path

import httpx
import psutil
import pytest
from PIL import Image

from banwu.box.players.mpv_socket import Mpv
from banwu.box.state.json_file import JsonFile
from banwu.box.system.kiosk import Remembered, picture_address
from banwu.box.system.kiosk_browser import CHROMIUM
from banwu.stage.headless import BROWSERS
from tests.guests import WITH_GUESTS, scanned
from tests.programs import free_port, started
from tests.running_box import BANWU, PATIENCE, running_box, until
from tests.songs import write_song
from tests.videos import GREEN_PICTURE, cdg, clear, ffmpeg, palette, write_video
from tests.web.browser import PATIENCE_MS, PHONE, SMALL, STOPPED, UNHURRIED, chromium, visit, wait_for
from tests.web.screenshots import codes_in, has_banner, is_video, see_her_move_over_the_video, see_the_full_stage

QUIET = "[library]\nprecompute = false\n"
# It counts the times that a camera is opened, and lets a test pull the plug.
PLUG = """
    window.opened = [];
    const devices = navigator.mediaDevices;
    const [open, list] = [devices.getUserMedia.bind(devices), devices.enumerateDevices.bind(devices)];
    devices.getUserMedia = async (wanted) => (opened.push(await open(wanted)), opened.at(-1));
    devices.enumerateDevices = async () => ((window.looks = (window.looks ?? 0) + 1), window.unplugged ? [] : list());
    window.unplug = () => ((window.unplugged = true), opened.at(-1).getTracks()[0].stop());
"""
# A test sets the share of the picture's frames that the browser reports as lost, and steps the stage by hand.
# `stopFrames` acts as a grabber does that stays open after a change of resolution, but sends nothing.
COUNTS = """
    window.requestAnimationFrame = (draw) => { window.drawAt = draw };
    window.lostShare = 0;
    const quality = HTMLVideoElement.prototype.getVideoPlaybackQuality;
    let [counted, lost] = [0, 0];
    HTMLVideoElement.prototype.getVideoPlaybackQuality = function () {
        const { totalVideoFrames } = quality.call(this);
        lost += lostShare * Math.max(totalVideoFrames - counted, 0);
        counted = totalVideoFrames;
        return { totalVideoFrames, droppedVideoFrames: lost };
    };
    window.stopFrames = () => {
        const [track] = opened.at(-1).getTracks();
        track.stop();
        Object.defineProperty(track, "readyState", { value: "live" });
    };
"""
DRAWS_OF_A_SECOND = """() => {
    let draws = 0;
    theatre.draw = () => draws++;
    for (let frame = 0; frame < 60; frame++) drawAt((window.clock = (window.clock ?? 0) + 1000 / 60));
    return draws;
}"""
FRAMES_SHOWN = "document.querySelector('video').getVideoPlaybackQuality().totalVideoFrames"


@pytest.fixture(autouse=True)
def needs_ffmpeg(program):
    program("ffmpeg")


@pytest.fixture
def browser(program):
    """Each test here starts its own, and two cannot run at once."""
    with chromium(program(*BROWSERS)) as running:
        yield running


def open_page(browser, url, *scripts):
    """Unlike `visit`, it may load what is not the box's."""
    page = browser.new_page(viewport={"width": SMALL[0], "height": SMALL[1]})
    page.set_default_timeout(PATIENCE_MS)
    for script in (UNHURRIED, *scripts):
        page.add_init_script(script)
    page.goto(url)
    return page


def fake_grabber(folder, picture=GREEN_PICTURE):
    """Chromium's options for a camera called "HDMI grabber". It reads the file anew whenever the camera is opened."""
    signal, unfinished = folder / "HDMI grabber.y4m", folder / "next.y4m"
    ffmpeg("-f", "lavfi", "-i", picture, "-t", "1", "-pix_fmt", "yuv420p", unfinished)
    unfinished.replace(signal)
    return ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={signal}"]


def test_a_grabbers_picture_outlives_the_box_and_comes_back_after_unplugging(program, tmp_path, songs):
    song = write_song(songs / "a.wav", seconds=240)
    with chromium(program(*BROWSERS), *CHROMIUM, *fake_grabber(tmp_path)) as browser:
        with running_box(tmp_path, settings=f"backdrop = 'grabber'\ngrabber = 'another camera'\n{QUIET}") as box:
            page = open_page(browser, picture_address(Remembered(box.url), "quality=5"), PLUG)
            wait_for(page, "window.looks > 1")
            assert page.evaluate("opened.length") == 0

            box.dance(song, 10)
            box.patch("/api/settings", grabber="hdmi grabber")
            see_her_move_over_the_video(page.screenshot, tmp_path / "grabber.png")
            assert page.evaluate("opened.map((stream) => stream.getTracks().map(({ kind }) => kind))") == [["video"]]

            page.evaluate("unplug()")
            see_the_full_stage(page.screenshot)
            page.evaluate("unplugged = false")
            until(lambda: is_video(page.screenshot()).mean() > 0.8)

            box.process.kill()
            wait_for(page, f"(before) => {FRAMES_SHOWN} > before + 50", page.evaluate(FRAMES_SHOWN))
            assert is_video(page.screenshot()).mean() > 0.8
            assert page.evaluate("opened.length") == 2
        page.close()

        with_no_box = open_page(browser, picture_address(Remembered(box.url, "hdmi grabber"), ""))
        until(lambda: is_video(with_no_box.screenshot()).all())


def test_the_dancers_give_way_to_a_grabbers_picture_which_follows_a_change_of_resolution(program, tmp_path, songs):
    with (
        chromium(program(*BROWSERS), *CHROMIUM, *fake_grabber(tmp_path)) as browser,
        running_box(tmp_path, settings=f"backdrop = 'grabber'\ngrabber = 'hdmi'\n{QUIET}") as box,
    ):
        page = open_page(browser, picture_address(Remembered(box.url), "quality=5"), PLUG, COUNTS)
        stage = until(lambda: next((frame for frame in page.frames if "framed" in frame.url), page.evaluate("null")))
        wait_for(stage, "document.body?.dataset.behind === 'framing' && !!window.theatre")

        def draws_of_a_second():
            return stage.evaluate(DRAWS_OF_A_SECOND)

        assert draws_of_a_second() == 60
        page.evaluate("lostShare = 0.2")
        until(lambda: draws_of_a_second() <= 2)
        page.evaluate("lostShare = 0")
        until(lambda: draws_of_a_second() > 2)
        assert page.evaluate("opened.length") == 1

        fake_grabber(tmp_path, "color=0x00aa44:size=320x180:rate=25")
        page.evaluate("stopFrames()")
        wait_for(page, "document.querySelector('video').videoWidth === 320")
        until(lambda: is_video(page.screenshot()).mean() > 0.8)
        assert page.evaluate("opened.map((stream) => stream.active)") == [False, True]


def test_the_demo_shows_a_songs_video_in_time_and_the_operator_moves_her(browser, tmp_path, songs):
    write_video(songs / "1.mpg", GREEN_PICTURE, 120)
    write_song(songs / "2.flac", bpm=100)
    in_time = """() => {
        const [picture, sound] = [".picture", ".sound"].map((name) => document.querySelector(name));
        return !picture.paused && sound.currentTime > 60 && Math.abs(picture.currentTime - sound.currentTime) < 0.04;
    }"""
    with (
        running_box(tmp_path, "--demo", settings=QUIET) as box,
        visit(browser, box.url + "/?quality=5", (400, 225)) as page,
    ):
        page.add_style_tag(content=".jukebox { display: none }")
        see_her_move_over_the_video(page.screenshot, tmp_path / "song.png")

        with visit(browser, box.url + "/console?lang=en", PHONE, STOPPED) as console:
            console.get_by_label("Left to right").fill("0")
            see_her_move_over_the_video(page.screenshot, tmp_path / "moved.png", side="left")

        page.evaluate("document.querySelector('.sound').currentTime = 60")
        wait_for(page, in_time)
        page.get_by_text("下一首 Next").dispatch_event("click")
        until(lambda: box.playback()["song"]["title"] == "2")
        see_the_full_stage(page.screenshot)


def test_the_demo_shows_a_cdgs_picture(browser, tmp_path, songs):
    write_song(songs / "a.mp3", seconds=12)
    (songs / "a.cdg").write_bytes(cdg(12, palette(0, (0, 10, 4)), clear(0.1, 0)))
    with running_box(tmp_path, "--demo", settings=QUIET) as box:
        box.dance(songs / "a.mp3")  # before the page competes with the analysis for the processor
        with visit(browser, box.url + "/?quality=5", (300, 216)) as page:
            page.add_style_tag(content=".jukebox { display: none }")
            see_her_move_over_the_video(page.screenshot, tmp_path / "cdg.png")


def test_play_shows_an_mkvs_picture_in_time(program, browser, tmp_path, songs):
    program("aplay")  # with ALSA, a sound card can be a pipe
    song, port = write_video(songs / "a.mkv", "color=0x00aa44:size=160x90:rate=5", 60), free_port()
    url, options = f"http://127.0.0.1:{port}", ["--state", tmp_path / "state", "--zmq", "tcp://127.0.0.1:*"]

    def position():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/api/status", trust_env=False).json()["playback"]["position"]

    with (
        speakers_in_real_time(tmp_path) as environment,
        started(*BANWU, "play", song, "--device", "default", "--port", str(port), *options, env=environment),
    ):
        until(position)
        with visit(browser, url + "/?quality=5") as page:
            see_her_move_over_the_video(page.screenshot, tmp_path / "play.png")
            until(lambda: abs(page.evaluate("document.querySelector('.picture').currentTime") - position()) < 0.2)


@contextmanager
def speakers_in_real_time(folder):
    """A sound card that is a pipe, which FFmpeg empties as fast as it would be heard. Yields its users' environment."""
    pipe, config = folder / "speakers", folder / "alsa.conf"
    os.mkfifo(pipe)
    config.write_text(f'pcm.default {{ type file slave.pcm {{ type null }} file "{pipe}" format raw }}')
    listen = ["ffmpeg", "-re", "-f", "f32le", "-ar", "44100", "-ac", "2", "-i", "-", "-f", "null", "-"]
    # It is held open for writing too, since PortAudio opens and closes the card before it plays.
    with pipe.open("r+b", buffering=0) as sound, started(*listen, stdin=sound):
        yield os.environ | {"ALSA_CONFIG_PATH": str(config)}


def answers(url):
    try:
        return httpx.get(f"{url}/now_playing", trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_one_address_shows_pikaraokes_screen_with_the_dancer_on_top(program, tmp_path, songs):
    song, port = write_video(songs / "Band - Song.mp4", GREEN_PICTURE, 120, "-preset", "ultrafast"), free_port()
    url = f"http://127.0.0.1:{port}"
    pikaraoke = [program("pikaraoke"), "--port", str(port), "--download-path", songs, "--splash-delay", "0"]
    pikaraoke += ["--headless", "--skip-youtubedl-upgrade", "--disable-bg-music", "--disable-bg-video"]
    pikaraoke += ["--hide-overlay", "--hide-url", "--hide-notifications"]
    with (
        started(*pikaraoke, env=os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}),
        running_box(tmp_path, settings=f"backdrop = 'pikaraoke'\n{QUIET}[player]\npikaraoke = '{url}'") as box,
        chromium(program(*BROWSERS), "--autoplay-policy=no-user-gesture-required") as browser,
    ):
        until(lambda: answers(url))
        page = open_page(browser, box.url + "/?quality=5")
        wait_for(page, "!!document.querySelector('iframe[title=PiKaraoke]:not([hidden])')")
        httpx.post(f"{url}/enqueue", data={"song_to_add": str(song), "song_added_by": "guest"}, trust_env=False)
        until(lambda: box.playback()["mode"] == "dancing")
        see_her_move_over_the_video(page.screenshot, tmp_path / "pikaraoke.png")


@contextmanager
def cage_with_no_screen(program, folder):
    """The kiosk's compositor. Yields the environment of its clients."""
    environment = os.environ | {"XDG_RUNTIME_DIR": folder, "HOME": folder}
    unseen = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    if user:
        shutil.chown(folder, user)
    # Turned over, it draws every frame itself. Otherwise it hands a full window straight on, and screenshots are stale.
    cage = [program("cage"), "-rr", "--", "sleep", "infinity"]
    with started(*cage, env=environment | unseen, user=user, group=65534 if user else None):
        until(Path(folder, "wayland-0").exists)
        yield environment | {"WAYLAND_DISPLAY": "wayland-0"}


def test_the_kiosk_shows_the_dancer_and_the_guests_over_mpv_and_otherwise_the_stage(program, tmp_path, songs):
    program("mpv")
    song = write_video(songs / "a.mkv", "color=0x00aa44:size=160x90:rate=2", 240)
    browser = [program(*BROWSERS), "--ozone-platform=wayland", "--no-sandbox", "--force-device-scale-factor=1"]
    with tempfile.TemporaryDirectory() as short, cage_with_no_screen(program, short) as environment:
        address = f"{short}/mpv"  # a socket's path must be short
        Path(short, "mpv.conf").write_text("ao=null\nvo=wlshm\n")
        environment |= {"MPV_SOCKET": address, "MPV_HOME": short, "STAGE_OPTIONS": "quality=5"}

        def screenshot(scale="0.25"):
            return subprocess.check_output([program("grim"), "-s", scale, "-"], env=environment)

        def in_full():
            picture = Image.open(BytesIO(screenshot("1")))
            picture.save(tmp_path / "guests.png")
            return picture

        with (
            running_box(tmp_path, settings=f"backdrop = 'mpv'\n{WITH_GUESTS}[player]\nmpv = '{address}'") as box,
            scanned(box) as phone,
            started(sys.executable, "-m", "banwu.box.system.kiosk", box.state, tmp_path, *browser, env=environment),
        ):
            until(Path(address).exists)
            see_the_full_stage(screenshot)
            with closing(Mpv(address, PATIENCE)) as mpv:
                mpv.run(("loadfile", str(song)))
                until(lambda: box.playback()["mode"] == "dancing")
                see_her_move_over_the_video(screenshot, tmp_path / "mpv.png")
                mpv.run(("set_property", "pause", True))
                until(lambda: codes_in(screenshot("1")) == {box.get("/api/party")["url"]})
                until(lambda: phone.tap("birthday") and has_banner(in_full()))
                assert is_video(screenshot()).mean() > 0.7
                box.process.kill()
                until(lambda: is_video(screenshot()).mean() > 0.999)
                mpv.run(("stop",))
                see_the_full_stage(screenshot)


def test_the_kiosk_replaces_a_crashed_page_or_browser_and_leaves_nothing_running(program, tmp_path, songs):
    browser = [program(*BROWSERS), "--ozone-platform=wayland", "--no-sandbox", *fake_grabber(tmp_path)]
    with (
        tempfile.TemporaryDirectory() as short,
        cage_with_no_screen(program, short) as environment,
        running_box(tmp_path, settings=f"backdrop = 'grabber'\ngrabber = 'hdmi'\n{QUIET}") as box,
    ):
        JsonFile(tmp_path / "kiosk.json", Remembered).save(Remembered(box.url, "hdmi"))
        launcher = [sys.executable, "-m", "banwu.box.system.kiosk", box.state, tmp_path, *browser]

        def shows_picture():
            screenshot = subprocess.check_output([program("grim"), "-s", "0.1", "-"], env=environment)
            return is_video(screenshot).mean() > 0.8

        with started(*launcher, env=environment | {"STAGE_OPTIONS": "quality=5"}) as kiosk:
            for crash in (renderers_of, lambda itself: [itself]):
                until(shows_picture)
                (crashing,) = psutil.Process(kiosk.pid).children()
                for process in crash(crashing):
                    process.kill()
                until(lambda gone=crashing: not gone.is_running() and not shows_picture())
            until(shows_picture)

            (last,) = psutil.Process(kiosk.pid).children()
            kiosk.terminate()
            assert kiosk.wait(PATIENCE) == 0
            assert not last.is_running()


def renderers_of(browser):
    return [child for child in browser.children(recursive=True) if "--type=renderer" in " ".join(child.cmdline())]
