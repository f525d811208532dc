from banwu.box.backdrop.choice import video_devices
from banwu.box.state.devices import Devices
from tests.running_box import running_box
from tests.signing import write_files


def test_a_backdrop_needs_its_source_and_only_the_boxs_own_screen_gets_the_grabber(tmp_path, songs):
    with running_box(tmp_path) as box:
        assert box.get("/api/stage")["backdrop"] == "stage"
        assert box.get("/api/backdrops")["available"] == ["auto", "stage", "song"]
        for backdrop, setting in (("grabber", "grabber"), ("mpv", "player.mpv"), ("pikaraoke", "player.pikaraoke")):
            assert f"needs the setting `{setting}`" in box.http.patch("/api/settings", json={"backdrop": backdrop}).text
        assert box.http.post("/api/mpv/overlay").status_code == 422
        assert box.http.get("/api/now/picture?song=any&piece=0").status_code == 409

        box.patch("/api/settings", grabber="USB Video")
        assert box.get("/api/stage")["grabber"] == ""
        box.patch("/api/settings", backdrop="grabber")
        assert box.get("/api/stage")["grabber"] == "USB Video"
        _, secret = Devices(box.state).add("TV", "screen")
        elsewhere = {"x-forwarded-for": "192.0.2.1", "authorization": f"Bearer {secret}"}
        seen = box.http.get("/api/stage", headers=elsewhere).json()
        assert (seen["backdrop"], seen["grabber"]) == ("stage", "")


def test_a_device_with_several_nodes_is_listed_once(tmp_path):
    write_files(tmp_path, {"video0/name": b"USB Video\n", "video1/name": b"USB Video\n", "video2/name": b"Webcam\n"})
    assert video_devices(tmp_path) == ["USB Video", "Webcam"]
