"""What a running box does with people's decisions."""

import resource

import pytest

from banwu.box.decisions.songs import Change, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.music.identity import song_id
from tests.running_box import running_box, until
from tests.songs import retag, write_song


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decisions")
    (folder / "songs").mkdir()
    with running_box(folder) as box:
        yield box


def prepared(box, name, key):
    return box.post("/api/queue?wait=true", path=str(write_song(box.songs / name, seconds=10, key=key)))["song"]["id"]


def test_of_two_phones_that_save_a_songs_sections_the_second_is_told(box):
    id = prepared(box, "a.mp3", key=1)
    route = f"/api/songs/{id}/labels?version={box.get(f'/api/songs/{id}')['version']}"
    first = [{"start": 0, "label": "intro"}, {"start": 4, "label": "chorus"}]
    box.patch(route, sections=first)
    refusal = box.http.patch(route, json={"sections": [{"start": 0, "label": "verse"}]})
    assert (refusal.status_code, refusal.json()["code"]) == (409, "conflict")
    box.patch(route, style="rap")
    assert box.get(f"/api/songs/{id}")["labels"] == {"style": "rap", "sections": first}


def test_an_earlier_setting_is_brought_back(box):
    for words in (["anthem"], []):
        box.patch("/api/settings", never_dance=words)
    removed, added = box.get("/api/history?limit=2")["values"]
    assert (removed["field"], removed["value"], removed["in_force"], added["in_force"]) == ("anthem", None, True, False)
    box.post(f"/api/history/{added['number']}/restore")
    assert box.get("/api/settings")["never_dance"] == ["anthem"]


def test_a_retagged_song_is_danced_with_its_labels_and_take_from_its_first_play(box):
    id = prepared(box, "b.mp3", key=2)
    box.patch(f"/api/songs/{id}/labels", style="tender")
    box.post(f"/api/songs/{id}/take", take=5)
    song = box.dance(retag(box.songs / "b.mp3", title="Another title"))
    assert (song["id"] != id, box.timeline()["style"], box.timeline()["take"]) == (True, "tender", 5)


def test_the_box_learns_the_recording_of_a_song_that_was_labelled_by_its_id_alone(box):
    id = song_id(write_song(box.songs / "c.mp3", seconds=10, key=3))
    until(lambda: box.get("/api/songs?q=c.mp3")["songs"])
    decide(store := Store(box.state), Change(id, {"style": "rap"}))
    assert until(lambda: decided_for(store, id).seconds) == pytest.approx(10, abs=0.1)


def test_a_store_that_is_emptied_under_a_running_box_is_restored_and_the_status_says_so(box):
    id = prepared(box, "d.mp3", key=4)
    box.patch(f"/api/songs/{id}/labels", meter="3/4")
    (box.state / "labels.sqlite").write_bytes(b"")
    assert "was empty" in until(lambda: box.problems().get("decisions"))
    assert box.get(f"/api/songs/{id}")["labels"] == {"meter": "3/4"}


def test_on_a_full_disk_each_change_is_refused_and_the_show_goes_on(tmp_path, songs):
    def no_file_may_grow():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    write_song(songs / "a.wav")
    with running_box(tmp_path, preexec_fn=no_file_may_grow) as box:
        id = box.dance("a.wav")["id"]
        for method, route, body in [
            ("PATCH", "/api/settings", {"dancers": 2}),
            ("PATCH", f"/api/songs/{id}/labels", {"style": "rap"}),
            ("POST", f"/api/songs/{id}/take", {}),
        ]:
            refusal = box.http.request(method, route, json=body)
            assert (refusal.status_code, refusal.json()["code"]) == (507, "not_stored")
        assert box.get("/api/settings")["dancers"] == 1
        (box.state / "banwu.toml").write_text("dancers = 2")
        with box.subscribe() as renderer:
            renderer.next("frame", lambda frame: frame["beat"] and len(frame["dancers"]) == 2)
        until(lambda: {"settings", "catalogue"} <= box.problems().keys())
