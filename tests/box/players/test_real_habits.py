"""What real players do besides playing one plain song after another."""

import json
import os
import socket
import tempfile
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
import socketio
from PIL import Image

from banwu.box.players.mpv_relay import relay
from banwu.box.players.mpv_socket import Mpv
from banwu.box.players.pikaraoke import follow_pikaraoke
from banwu.box.players.pikaraoke_titles import Entry, Titles
from banwu.box.songs.titles import Song
from banwu.errors import BanwuError
from tests.box.players.test_players import QUIET, until_on
from tests.programs import free_port, started
from tests.running_box import running_box, until
from tests.songs import write_song


@pytest.fixture
def sockets():
    with tempfile.TemporaryDirectory() as short:  # a socket's path must be short
        yield Path(short)


@pytest.fixture
def mpv_at(program):
    def start(address, *arguments):
        options = ["--no-config", "--load-scripts=no", "--ao=null", "--vo=null", "--idle"]
        return started(program("mpv"), *options, f"--input-ipc-server={address}", *arguments)

    return start


def tell(address, *command):
    with closing(Mpv(str(address), 60)) as mpv:
        return mpv.run(command)[0]


def test_mugen_is_followed_through_restarts_pictures_jingles_streams_and_joined_files(tmp_path, songs, sockets, mpv_at):
    song, jingle = write_song(songs / "first song.wav", seconds=60), write_song(tmp_path / "jingles/a.wav", seconds=4)
    joined = write_song(songs / "joined.mpg", seconds=6)
    joined.write_bytes(2 * joined.read_bytes())
    Image.new("RGB", (64, 48)).save(tmp_path / "pause.JPG")
    address = sockets / "km-node-mpvsocket"
    with running_box(tmp_path, settings=f"{QUIET}mpv = '{address}'") as box:
        with mpv_at(f"{address}123", song):
            until_on(box, "first song", "dancing")
        until_on(box, None, "idle")
        with mpv_at(f"{address}907", "--loop-file=inf", f"--audio-file={jingle}", song):
            for interlude in (tmp_path / "pause.JPG", jingle):
                until_on(box, "first song", "dancing")
                tell(address, "loadfile", str(interlude))
                until_on(box, None, "idle")
                assert "player" not in box.problems()
                tell(address, "loadfile", str(song))

            tell(address, "set_property", "audio-files", [])
            tell(address, "loadfile", "av://lavfi:sine")
            assert "av://lavfi:sine: is a stream" in until(lambda: box.problems().get("player"))

            box.post("/api/queue?wait=true", path=str(joined))
            tell(address, "set_property", "loop-file", "no")
            tell(address, "set_property", "keep-open", "yes")
            tell(address, "loadfile", str(joined))

            with closing(Mpv(str(address), 60)) as mpv:
                until(lambda: (mpv.get("audio-pts")[0] or 0) > 3)
                until(lambda: 1 < (mpv.get("audio-pts")[0] or 0) < 3)
                mpv.run(("set_property", "pause", True))
                until(lambda: abs(box.playback()["position"] - 6 - mpv.get("audio-pts")[0]) < 0.1)


def test_the_packages_relay_finds_each_new_socket(sockets, mpv_at):
    listener = socket.create_server(str(sockets / "relay"), family=socket.AF_UNIX)
    threading.Thread(target=relay, args=[listener, str(sockets / "km-node-mpvsocket")], daemon=True).start()

    def pid_through_relay():
        try:
            return tell(sockets / "relay", "get_property", "pid")
        except ConnectionError:
            return None

    for digits in ("042", "777"):
        assert pid_through_relay() is None
        with mpv_at(sockets / f"km-node-mpvsocket{digits}") as mpv:
            assert until(pid_through_relay) == mpv.pid


def test_pikaraoke_with_tidy_titles_namesakes_avsync_and_a_pause(program, tmp_path, songs):
    names = ["Adele_-_Hello---aaaaaaaaaaa", "Adele_-_Hello---bbbbbbbbbbb", "周杰倫-晴天KTV---ccccccccccc"]
    files = [write_song(songs / f"{name}.mp4", seconds=12, key=key) for key, name in enumerate(names)]
    port = free_port()
    url, home = f"http://127.0.0.1:{port}", os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    options = ["--headless", "--skip-youtubedl-upgrade", "--splash-delay", "1", "--avsync", "2"]
    with (
        running_box(tmp_path, settings=f"{QUIET}pikaraoke = '{url}'") as box,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as http,
    ):
        until(lambda: "player" in box.problems())
        with started(program("pikaraoke"), "--port", str(port), "--download-path", songs, *options, env=home):
            until(lambda: "player" not in box.problems())
            http.post("/change_preferences", data={"pref": "enable_title_tidy", "val": "true"})
            screen, streams = socketio.Client(handle_sigint=False), {None}  # the test plays PiKaraoke's own page

            @screen.on("now_playing")
            def start(now):
                if now["now_playing_url"] not in streams:
                    streams.add(now["now_playing_url"])
                    screen.emit("start_song")

            def plays(file, avsync):
                screen.emit("playback_position", 5)
                playback = box.playback()
                is_on = playback["mode"] == "dancing" and playback["song"]["path"] == str(file)
                return is_on and abs(playback["position"] - (5 - avsync)) < 0.3

            screen.connect(url, transports="websocket")
            try:
                screen.call("register_splash")
                for file in files:
                    http.post("/enqueue", data={"song_to_add": str(file), "song_added_by": "guest"})
                until(lambda: plays(files[0], avsync=2))
                http.post("/change_preferences", data={"pref": "avsync", "val": "3.5"})
                for file in files[1:]:
                    http.post("/skip")
                    until(lambda file=file: plays(file, avsync=3.5))
                paused_at = time.monotonic()
                http.post("/pause")
                until(lambda: box.playback()["mode"] == "paused")
                assert time.monotonic() - paused_at >= 1
            finally:
                screen.disconnect()


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("周杰倫 - 晴天", "周杰倫-晴天KTV---aaaaaaaaaaa"),
        ("Adele - Hello", "Adele_-_Hello [a-b_c-d_e-f]"),
        ("Boats - Some Band", "Boats (in the style of Some Band) karaoke---aaaaaaaaaaa"),
    ],
)
def test_a_tidied_title_finds_its_file_in_the_library_unless_two_fit(title, name):
    library = [Song("1", Path(f"/songs/{name}.mp4"), "", ""), Song("2", Path("/songs/Other.mp4"), "", "")]
    titles = Titles(lambda words: library)
    assert titles.file_called(title) == str(library[0].path)
    library.append(Song("3", Path(f"/songs/more/{name}.mp4"), "", ""))
    assert titles.file_called(title) == title


def test_of_two_files_with_one_title_the_one_that_left_the_queue_last_is_playing():
    first, second, titles = Entry("/a.mp4", "Hello"), Entry("/b.mp4", "Hello"), Titles(lambda words: [])
    titles.note_queue([first, second, first])
    for queue, playing in [([second, first], first), ([first], second), ([], first)]:
        titles.note_queue(queue)
        assert titles.file_called("Hello") == playing.file


@pytest.mark.parametrize("info", ["<li><u>Pikaraoke version:</u> 1.9.2</li>", "log in first"])
def test_a_pikaraoke_that_sends_no_positions_is_named_as_too_old(info):
    class Old(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write((info if self.path == "/info" else json.dumps({"now_playing_user": None})).encode())

    with HTTPServer(("127.0.0.1", 0), Old) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(BanwuError, match=r"older than 1\.18"):
            follow_pikaraoke(f"http://127.0.0.1:{server.server_port}", None)
        server.shutdown()
