"""Real players. Each is started after the box, which has to find it by itself."""

import json
import os
import socket
import tempfile

import httpx
import socketio

from tests.programs import free_port, started
from tests.running_box import running_box, until
from tests.songs import write_song

QUIET = "[library]\nprecompute = false\n[player]\n"


def until_on(box, title, mode):
    def on():
        playback = box.playback()
        return playback["mode"] == mode and (playback["song"] or {}).get("title") == title and playback

    return until(on)


def test_mpv_is_followed_through_pause_seek_speed_playlist_and_a_restart(program, tmp_path, songs):
    mpv, gbk = program("mpv"), os.fsdecode("晴天.wav".encode("gbk"))
    write_song(songs / "first.wav", seconds=120)
    write_song(songs / "second.wav", bpm=100).rename(songs / gbk)

    def tell(*command):
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile() as replies:
            connection.connect(address)
            connection.sendall(json.dumps({"command": command}).encode() + b"\n")
            return next(reply for reply in map(json.loads, replies) if "error" in reply).get("data")

    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as short, running_box(tmp_path, settings=f"{QUIET}mpv = '{short}/mpv'") as box:
        address = f"{short}/mpv"
        player = [mpv, "--no-config", "--ao=null", "--vo=null", "--idle", f"--input-ipc-server={address}"]
        assert "does not answer" in until(lambda: box.problems().get("player"))
        with started(*player, "first.wav", gbk, cwd=songs):
            until_on(box, "first", "dancing")
            until(lambda: [entry["song"]["title"] for entry in box.get("/api/queue")] == ["晴天"])
            assert "player" not in box.problems()
            tell("set_property", "pause", True)
            tell("seek", 40, "absolute+exact")
            until(lambda: abs(until_on(box, "first", "paused")["position"] - 40) < 0.3)  # less its buffer
            tell("set_property", "speed", 1.5)
            tell("set_property", "pause", False)
            until(lambda: box.playback()["rate"] == 1.5 and box.playback()["position"] > 41)
            until(lambda: abs(tell("get_property", "time-pos") - box.post("/api/playback")["position"]) < 0.1)
            tell("playlist-next")
            until_on(box, "晴天", "dancing")
        until_on(box, None, "idle")
        with started(*player, songs / "first.wav"):
            until_on(box, "first", "dancing")
            tell("stop")
            until_on(box, None, "idle")


def test_pikaraoke_is_followed_through_queue_pause_transpose_and_skip(program, tmp_path, songs):
    pikaraoke, _ = program("pikaraoke"), program("ffmpeg")
    first = write_song(songs / "Band - First (Karaoke Version)---dQw4w9WgXcQ.mp4", seconds=40)
    second = write_song(songs / "歌手-第二.mp4", bpm=100)
    port = free_port()
    url, options = f"http://127.0.0.1:{port}", ["--headless", "--skip-youtubedl-upgrade", "--splash-delay", "1"]
    home = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    with (
        running_box(tmp_path, settings=f"{QUIET}pikaraoke = '{url}'") as box,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as http,
    ):
        until(lambda: "player" in box.problems())
        with started(pikaraoke, "--port", str(port), "--download-path", songs, *options, env=home):
            until(lambda: "player" not in box.problems())
            screen, roles = socketio.Client(handle_sigint=False), []  # the test plays the part of PiKaraoke's own page
            screen.on("splash_role", roles.append)
            streams = {None}

            @screen.on("now_playing")
            def start(now):
                if now["now_playing_url"] not in streams:
                    streams.add(now["now_playing_url"])
                    screen.emit("start_song")

            screen.connect(url, transports="websocket")
            try:
                screen.emit("register_splash")
                assert until(lambda: roles) == ["master"]

                def plays(title, position):
                    screen.emit("playback_position", position)
                    playback = box.playback()
                    on = playback["mode"] == "dancing" and playback["song"]["title"] == title
                    return on and abs(playback["position"] - position) < 0.5

                for song in (first, second):
                    http.post("/enqueue", data={"song_to_add": str(song), "song_added_by": "guest"})
                until(lambda: plays("First", 25))
                until(lambda: [entry["song"]["title"] for entry in box.get("/api/queue")] == ["第二"])
                http.post("/pause")
                until_on(box, "First", "paused")
                http.post("/transpose/2")
                until(lambda: box.playback()["song"] and box.playback()["position"] == 0)
                until(lambda: plays("First", 1))
                http.post("/skip")
                until(lambda: plays("第二", 5))
            finally:
                screen.disconnect()
        until_on(box, None, "idle")
