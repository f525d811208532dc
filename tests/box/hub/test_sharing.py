import shutil
import socket
import zipfile

import msgspec
import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.decisions.songs import decided_for
from banwu.box.decisions.store import Store
from banwu.box.hub.messages import Versioned
from banwu.box.songs import scan
from banwu.box.state.settings_file import SettingsFile
from banwu.music.hearing.hear import hearing_version
from banwu.music.labels import Labels
from tests.box.decisions.boxes import StateFolder
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import write_song


@pytest.fixture
def room(tmp_path):
    (folder := tmp_path / "room").mkdir()
    return folder


def hub_command(*arguments):
    return invoke("hub", *arguments)


def test_a_room_takes_hearings_labels_and_settings_from_its_hub_and_carries_on_without_it(tmp_path, songs, room):
    write_song(songs / "a.wav", seconds=10)
    with running_box(tmp_path) as hub:
        (song,) = until(lambda: hub.get("/api/songs?state=heard")["songs"])
        hub.patch(f"/api/songs/{song['id']}/labels", style="tender")
        hub.patch("/api/settings", dancers=2, offset_ms=99)
        with running_box(room, "--songs", songs, settings=f"[hub]\nurl = '{hub.url}'\npoll_seconds = 0.2") as box:
            until(lambda: box.get("/api/songs?state=heard")["songs"])
            assert box.get("/api/status")["precompute"]["state"] == "hub"
            hub.process.kill()
            assert "does not answer" in until(lambda: box.problems().get("hub"))
            timeline = box.get(f"/api/songs/{song['id']}/timeline")
            assert (timeline["style"], timeline["dancers"], box.get("/api/settings")["offset_ms"]) == ("tender", 2, 0)
            assert (
                box.post("/api/queue?wait=true", path=str(write_song(songs / "b.wav", seconds=9)))["state"] == "ready"
            )


def test_a_running_room_keeps_its_labels_when_the_hub_comes_back_empty_and_gives_them_back(tmp_path, songs, room):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    hub_state = StateFolder(tmp_path / "state")
    hub_state.label("a", style="rock")
    hub_state.change(never_dance=["国歌"])
    settings = f"[hub]\nurl = 'http://127.0.0.1:{port}'\npoll_seconds = 0.2"
    with running_box(room, "--songs", songs, settings=settings) as box:
        with running_box(tmp_path, "--port", port):
            until(lambda: box.get("/api/settings")["never_dance"])
        shutil.rmtree(hub_state.state)
        StateFolder(box.state).label("b", style="rap")
        with running_box(tmp_path, "--port", port) as hub:
            assert until(lambda: hub.get("/api/settings")["never_dance"]) == ["国歌"]
            for state in (hub.state, box.state):
                assert StateFolder(state).all_labels() == {"a": Labels("rock"), "b": Labels("rap")}
        assert box.get("/api/settings")["never_dance"] == ["国歌"]


def test_exports_of_two_boxes_add_up_and_bring_back_what_was_lost(tmp_path):
    for name, words in {"a": ["anthem"], "b": ["hymn"]}.items():
        (source := StateFolder(tmp_path / name)).label(name, style="rock")
        source.change(never_dance=words)
        assert hub_command("export", tmp_path / f"{name}.banwu", "--state", source.state).exit_code == 0
    box = StateFolder(tmp_path / "box")
    for _ in range(2):
        for name in "ab":
            assert "1 labelled" in hub_command("import", tmp_path / f"{name}.banwu", "--state", box.state).output
        assert (list(box.all_labels()), box.settings.never_dance) == (["a", "b"], ("anthem", "hymn"))
        box.store.path.unlink()
        shutil.rmtree(box.store.backups.folder)


def test_an_old_export_does_not_undo_what_was_decided_since(tmp_path):
    (box := StateFolder(tmp_path / "box")).label("a", style="rock", tempo=90)
    hub_command("export", tmp_path / "old.banwu", "--state", box.state)
    box.label("a", style="rap", tempo=None)
    assert hub_command("import", tmp_path / "old.banwu", "--state", box.state).exit_code == 0
    assert box.labels("a") == Labels("rap")


def test_a_failure_elsewhere_or_another_models_hearing_undoes_no_hearing_here(catalogue):
    catalogue.keep(ours := Outcome("song", "v1", None, b"ours"))
    catalogue.keep_page([ours._replace(version="v0"), Outcome("song", "v1", "hung", None)], [], "v1")
    assert catalogue.outcome("song", "v1") == ours


def test_an_export_lets_another_box_know_the_library_without_reading_it(
    catalogue, stock, songs, state, room, tmp_path, monkeypatch
):
    stock("pop/a.mp3")
    id = catalogue.search()[1][0].id
    catalogue.keep_note("hearing", hearing_version())
    catalogue.keep(Outcome(id, hearing_version(), None, b"heard"))
    StateFolder(state).label(id, meter="3/4", take=4)
    StateFolder(state).change(banned_moves=["x"])
    assert hub_command("export", tmp_path / "all.banwu", "--state", state).exit_code == 0
    assert "1 hearings, 1 labelled" in hub_command("import", tmp_path / "all.banwu", "--state", room).output
    monkeypatch.setattr(scan, "song_id", None)
    mounted = shutil.copytree(songs, tmp_path / "mounted elsewhere")
    scan.scan(theirs := Catalogue(room, [mounted]), mounted, settle=0)
    assert theirs.census().heard == 1
    decided = decided_for(Store(room), id)
    assert (decided.labels.meter, decided.take, SettingsFile(room).settings.banned_moves) == ("3/4", 4, ("x",))


@pytest.mark.parametrize(
    ("house", "cause"), [(None, "is damaged"), (b"\xc1", "is damaged"), (Versioned(format=3), "newer")]
)
def test_a_file_that_is_no_export_is_refused_in_one_line(tmp_path, room, house, cause):
    with zipfile.ZipFile(path := tmp_path / "all.banwu", "w") as archive:
        if house:
            archive.writestr("house.msgpack", house if isinstance(house, bytes) else msgspec.msgpack.encode(house))
    result = hub_command("import", path, "--state", room)
    (line,) = result.output.splitlines()
    assert (result.exit_code, "all.banwu" in line, cause in line, list(room.iterdir())) == (1, True, True, [])
