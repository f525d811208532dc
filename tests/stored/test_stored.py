import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from banwu import Brief, analyze, choreograph, load_dance
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.history import versions
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import decided_for, labelled_songs
from banwu.box.decisions.store import Store
from banwu.box.hub.bundle import Contents, import_bundle
from banwu.box.packs.current import installed_pack, load_installed, store_in
from banwu.box.songs.label_sheet import import_labels
from banwu.box.state.avatars import Avatars
from banwu.box.state.folder import running_record
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import read_answers
from banwu.choreo.generate.cue import plain_cue
from banwu.choreo.generate.joints import from_points, rig_of, traces_of
from banwu.choreo.generate.network import Network
from banwu.choreo.planning.poses import standing
from banwu.library.clip_file import load_clip
from banwu.library.generated import LibraryWithPhrases
from banwu.library.move import Pin
from banwu.library.signed.install import install
from banwu.library.signed.keys import read_public_key
from banwu.library.signed.sources import open_source
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE, CHANNEL
from banwu.music.hearing.hear import Hearing
from banwu.music.labels import Labels, Mark
from tests.box.decisions.boxes import StateFolder
from tests.command_line import invoke
from tests.made_up import song
from tests.running_box import running_box
from tests.stored.samples import HEARD_BY, MOVES, PACK, SONG, STATE, STORED, STORED_0_2

LABELLED = (SONG, "/songs/乐队 - 小调.flac", Labels("rock", 120, "4/4", 0.5, (Mark(0, "intro"), Mark(8.5, "chorus"))))


@pytest.fixture
def state(tmp_path):
    return shutil.copytree(STATE, tmp_path / "state")


def labelled(state):
    return [(song.id, song.name, song.labels) for song in labelled_songs(Store(state))]


def check_decisions(state):
    (live := LiveSettings(SettingsFile(state), state)).refresh()
    settings = SettingsFile(state).settings
    assert (live.in_force, live.trouble) == (settings, None)
    assert (settings.dancers, settings.banned_moves, settings.never_dance) == (3, ("wave",), ("国歌",))
    assert [style for style, on in settings.styles.items() if not on] == ["rap"]
    assert labelled(state) == [LABELLED]
    assert decided_for(live.store, SONG).take == 2


def check_hearings(catalogue):
    heard = analyze("gone.flac", hearing=Hearing.from_bytes(catalogue.outcome(SONG, HEARD_BY).data))
    assert (heard.duration, heard.meter, round(heard.tempo)) == (12, "4/4", 120)
    assert [(line.start, line.text) for line in heard.lyrics] == [(4, "你来唱歌"), (6, "我来伴舞")]
    assert catalogue.outcome("f" * 32, HEARD_BY).error == "is silent"


def check_pack(state):
    pack = installed_pack(state)
    pack.store.verify(pack.release)
    assert (pack.release.id, pack.title) == (PACK, "spring #7")
    library = load_installed(pack)
    salute = library["敬礼"]
    assert (salute.counts, salute.family, salute.styles) == (4, "salutes", ("energetic", "rock"))
    dance = choreograph(song("verse:2 chorus:2"), Brief(song=SONG), library)
    assert "take-chorus" in [choice.move for choice in dance.plan]


def test_a_control_file_keeps_its_poses_and_its_song():
    dance = load_dance(STORED / "song.dance")
    assert (dance.duration, dance.fps, dance.tempo, dance.meter, dance.style) == (4, 30, 120, "4/4", "energetic")
    assert (len(dance.beats), dance.downbeats) == (8, (0, 2))
    assert [(each.start, each.label) for each in dance.sections] == [(0, "verse"), (2, "chorus")]
    assert [(line.start, line.end, line.text) for line in dance.lyrics] == [(1, 2, "伴舞")]
    assert [(choice.dancer, choice.move) for choice in dance.plan[1:3]] == [(0, "cheer-lines"), (1, "walk-strut")]
    lead, second = dance.dancers
    places = forward(lead)[0][100, [BONE["hips"], BONE["leftHand"], BONE["rightFoot"]]]
    assert places == pytest.approx(
        np.array([[-0.049, 0.845, 0.273], [0.134, 1.123, 0.48], [-0.165, 0.08, 0.235]]), abs=0.001
    )
    assert second.channels[40, [CHANNEL["leftFist"], CHANNEL["smile"], CHANNEL["mouth"]]] == pytest.approx(
        [1, 0.6, 0.75]
    )


def test_a_control_file_keeps_its_generated_phrases():
    dance = load_dance(STORED / "generated.dance")
    (move,) = (phrases := LibraryWithPhrases.alone(dance.phrases)).moves
    assert (move.name, move.counts, move.styles, move.sections) == ("gen-rock-chorus-49b104", 8, ("rock",), ("chorus",))
    assert [choice.move for choice in dance.plan] == [move.name] * 2
    assert phrases.rig(move).hips[70] == pytest.approx([0.033, 0.872, -0.116], abs=0.001)


def test_a_generator_of_format_1_is_run_and_its_traces_mean_what_they_meant():
    """The stored one has a real one's inputs, outputs and stamp, and only holds the pose that it is given."""
    network, pose = Network((STORED / "generator.onnx").read_bytes()), traces_of(standing())[0]
    points = network.draw(plain_cue(("4/4", "rock", "chorus")), pose, 2, np.random.default_rng(0))
    assert rig_of(from_points(points)[1]).values[-1] == pytest.approx(standing().values[0], abs=1e-5)
    assert pose[:10] == pytest.approx([0, 0, 0, 1, 0, 0.9, -0.1, 0, 0, 0], abs=1e-5)


def test_a_clip_keeps_its_moves_pins_and_frames():
    clip = load_clip(MOVES / "clips/take.clip")
    first = clip.moves[0]
    assert (len(clip.moves), first.name, first.counts, first.tempo) == (12, "take-bar1", 4, (72, 171))
    assert clip.pins == (Pin(song=SONG, move="take-chorus", choruses=True, tempo=120),)
    rig = clip.library().rig(first)
    assert rig.hips[40] == pytest.approx([0.028, 0.878, -0.1], abs=0.001)
    assert rig.balls[40, 1] == pytest.approx([-0.22, 0.025, 0], abs=0.001)


def test_a_state_folder_keeps_what_people_decided(state):
    check_decisions(state)
    file = SettingsFile(state)
    assert (file.settings.offset_ms, file.config.player.prefixes) == (40, {"D:\\KTV": "/songs"})
    assert running_record(state).load().folders == [b"/songs"]


def test_a_catalogue_keeps_its_songs_hearings_and_failures(state):
    catalogue = Catalogue(state, SettingsFile(state).config.folders)
    check_hearings(catalogue)
    found = [catalogue.search(words)[1] for words in ("xiaodiao", "1001", "silence")]
    assert [(each.title, each.state) for (each,) in found] == [("小调", "heard")] * 2 + [("Silence", "failed")]


def test_an_installed_pack_keeps_its_keys_and_dances(state):
    check_pack(state)
    record = store_in(state).record()
    assert record.trusted == (read_public_key(STORED / "studio.pub"),)
    assert ([key.name for key in record.retired], record.newest().serial) == (["old"], 7)
    assert store_in(state).rollback().title == "starter"


def test_a_box_starts_on_the_state_folder_and_sets_nothing_aside(state, tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path) as box:
        assert box.get("/api/status")["pack"] == "spring #7"
        (avatar,) = box.get("/api/avatars")
        assert (avatar["name"], avatar["id"]) == ("小舞", box.get("/api/settings")["avatar"])
        assert len(box.http.get(f"/api/avatars/{avatar['id']}").content) == avatar["bytes"]
    check_decisions(state)
    assert list(state.rglob("*.damaged")) == []


def test_a_signed_pack_installs(tmp_path):
    (store := store_in(tmp_path)).trust(read_public_key(STORED / "studio.pub"))
    with open_source(STORED / "spring.banwupack", tmp_path) as source:
        install(source, store, lambda release: None)
    check_pack(tmp_path)


def test_a_bundle_is_imported(tmp_path, monkeypatch):
    monkeypatch.setattr("banwu.music.hearing.hear.hearing_version", lambda: HEARD_BY)
    settings = LiveSettings(SettingsFile(tmp_path), tmp_path)
    assert import_bundle(STORED / "house.bundle", settings) == Contents(hearings=2, labels=1)
    check_decisions(tmp_path)
    check_hearings(Catalogue(tmp_path))


def test_exported_labels_are_read_back_by_the_song_s_id(tmp_path):
    _, (problem,) = import_labels(STORED / "labels.csv", Store(tmp_path))
    assert "no file is that song" in problem
    assert labelled(tmp_path) == [LABELLED]


def test_a_file_of_labels_is_merged_into_another_box_and_left_as_it_was(tmp_path):
    before = (STATE / "labels.sqlite").read_bytes()
    assert invoke("history", "--merge", STATE / "labels.sqlite", "--state", tmp_path).exit_code == 0
    assert (labelled(tmp_path), (STATE / "labels.sqlite").read_bytes()) == ([LABELLED], before)


def test_a_rooms_own_corrections_still_outrank_its_hubs_after_both_are_upgraded(state, tmp_path):
    hub_state = shutil.copytree(state, tmp_path / "hub")
    (hub_state / "imported.json").unlink()
    (state / "imported.json").rename(state / "hub.json")
    with closing(sqlite3.connect(state / "labels.sqlite")) as database, database:
        database.execute("UPDATE labels SET labels = json_remove(json_set(labels, '$.style', 'rap'), '$.tempo')")
    settings = (state / "banwu.toml").read_text().replace("dancers = 3", "dancers = 5")
    (state / "banwu.toml").write_text(settings.replace('url = ""', 'url = "http://hub.invalid"'))
    hub, room = StateFolder(hub_state), StateFolder(state)
    room.call(hub)
    for box in (hub, room):
        assert (box.labels(SONG).style, box.labels(SONG).tempo, box.labels(SONG).meter) == ("rap", None, "4/4")
    assert (hub.settings.dancers, room.settings.dancers) == (3, 5)


def test_an_answers_file_means_what_it_meant():
    answers = read_answers(STORED / "answers.txt")
    assert (answers.room, answers.phones, answers.kiosk) == ("208 牡丹厅", True, False)
    assert (str(answers.songs[0]), answers.share.source, answers.share_options) == (
        "/srv/songs",
        "//nas/ktv",
        "vers=1.0",
    )
    assert (answers.user, answers.password, answers.player.mpv) == ("ktv", "not a real one", "/tmp/mpv.socket")
    assert (answers.hub, answers.hub_token) == ("http://192.168.1.10:8770", "not-a-real-one")
    assert answers.key == (read_public_key(STORED / "studio.pub"),)


def test_avatars_outlive_a_damaged_index(state):
    (state / "avatars.json").write_text("{")
    (avatar,) = Avatars(state).all()
    assert Avatars(state).file(avatar.id).stat().st_size == avatar.bytes


def test_a_state_folder_of_format_2_keeps_its_decisions_hearings_and_devices(tmp_path):
    state = shutil.copytree(STORED_0_2 / "state", tmp_path / "state")
    check_decisions(state)
    check_hearings(Catalogue(state))
    assert [version.value for version in versions(Store(state), False, 9) if version.field == "style"][:2] == [
        "rock",
        "rap",
    ]
    assert "208" in invoke("devices", "list", "--state", state).output


def test_a_bundle_of_format_2_is_imported(tmp_path, monkeypatch):
    monkeypatch.setattr("banwu.music.hearing.hear.hearing_version", lambda: HEARD_BY)
    settings = LiveSettings(SettingsFile(tmp_path), tmp_path)
    assert import_bundle(STORED_0_2 / "house.bundle", settings) == Contents(hearings=2, labels=1)
    check_decisions(tmp_path)
    check_hearings(Catalogue(tmp_path))
