import shutil
import zipfile

import msgspec
import pytest

from banwu.box import scan
from banwu.box.catalogue import Catalogue, Outcome
from banwu.box.label_store import LabelStore
from banwu.box.settings_file import SettingsFile
from banwu.box.sharing import House, Page, adopt, house_of, keep_page
from banwu.box.takes import Takes
from banwu.music.hearing import hearing_version
from banwu.music.labels import Labels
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


def test_a_rooms_own_choices_stand_until_the_hub_changes_the_same_thing(state, room):
    ours, theirs = SettingsFile(room), SettingsFile(state)

    def sync():
        adopt(house_of(state, theirs.settings), "hub", room, ours)

    theirs.change({"never_dance": ["anthem", "hymn"], "dancers": 3})
    LabelStore(state).update("song", {"style": "rock", "tempo": 90})
    sync()
    ours.change({"never_dance": ["anthem", "hymn", "ours"], "dancers": 5, "styles": {"rap": False}})
    LabelStore(room).update("song", {"style": "rap"})
    theirs.change({"never_dance": ["anthem"], "styles": {"rock": False}})
    LabelStore(state).update("song", {"tempo": None})
    sync()
    assert (set(ours.settings.never_dance), ours.settings.dancers) == ({"anthem", "ours"}, 5)
    assert ours.settings.brief(0).styles == ("lyrical", "energetic", "tender")
    assert LabelStore(room).get("song") == Labels(style="rap")


def test_a_failure_elsewhere_or_another_models_hearing_undoes_no_hearing_here(catalogue):
    catalogue.keep(ours := Outcome("song", "v1", None, b"ours"))
    keep_page(
        catalogue, Page(last=2, hearings=[ours._replace(version="v0"), Outcome("song", "v1", "hung", None)]), "v1"
    )
    assert catalogue.outcome("song", "v1") == ours


def test_an_export_lets_another_box_know_the_library_without_reading_it(
    catalogue, stock, songs, state, room, tmp_path, monkeypatch
):
    stock("pop/a.mp3")
    id = catalogue.search()[1][0].id
    catalogue.keep_note("hearing", hearing_version())
    catalogue.keep(Outcome(id, hearing_version(), None, b"heard"))
    LabelStore(state).update(id, {"meter": "3/4"})
    Takes(state).choose({id: 4})
    SettingsFile(state).change({"banned_moves": ["x"]})
    assert hub_command("export", tmp_path / "all.banwu", "--state", state).exit_code == 0
    assert "1 hearings, 1 labelled" in hub_command("import", tmp_path / "all.banwu", "--state", room).output
    monkeypatch.setattr(scan, "song_id", None)
    mounted = shutil.copytree(songs, tmp_path / "mounted elsewhere")
    scan.scan(theirs := Catalogue(room, [mounted]), mounted, settle=0)
    assert theirs.census().heard == 1
    assert (LabelStore(room).get(id).meter, Takes(room).of(id), SettingsFile(room).settings.banned_moves) == (
        "3/4",
        4,
        ("x",),
    )


@pytest.mark.parametrize(
    ("house", "cause"), [(None, "is damaged"), (b"\xc1", "is damaged"), (House(format=2), "newer")]
)
def test_a_file_that_is_no_export_is_refused_in_one_line(tmp_path, room, house, cause):
    with zipfile.ZipFile(path := tmp_path / "all.banwu", "w") as archive:
        if house:
            archive.writestr("house.msgpack", house if isinstance(house, bytes) else msgspec.msgpack.encode(house))
    result = hub_command("import", path, "--state", room)
    (line,) = result.output.splitlines()
    assert (result.exit_code, "all.banwu" in line, cause in line, list(room.iterdir())) == (1, True, True, [])
