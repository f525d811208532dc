"""A sheet of labels names its songs as the player does."""

import io
from pathlib import Path

import pytest

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.decisions.songs import decided_for, labelled_songs
from banwu.box.decisions.store import Store
from banwu.box.hub import client
from banwu.box.hub.songs.publishing import publish_folder, publish_numbers
from banwu.box.songs.hub_paths import HubLayout
from banwu.box.songs.label_sheet import export_labels, import_labels
from banwu.box.songs.scan import scan
from banwu.box.songs.song_numbers import load_numbers
from banwu.box.state.settings_file import SettingsFile
from banwu.music.hearing.hear import hear_samples, hearing_version
from banwu.music.identity import song_id
from banwu.music.song import analyze
from tests.box.hub.light_hub import light_hub
from tests.command_line import invoke
from tests.tunes import tune

NAMES = ("pop/甜蜜蜜.mpg", "rock/b.mkv")


@pytest.fixture
def ids(state, songs):
    """Of the songs of a box whose player has them on its drive D."""
    for name in NAMES:
        (songs / name).parent.mkdir(parents=True)
        (songs / name).write_text(name)
    state.mkdir(exist_ok=True)
    (state / "list.csv").write_text(
        "编号,路径,歌名\n0101,D:\\KTV\\pop\\甜蜜蜜.mpg,甜蜜蜜\n2,D:\\KTV\\rock\\b.mkv,Boats"
    )
    player = f"player.numbers = 'list.csv'\nplayer.prefixes = {{'D:\\KTV' = '{songs}'}}"
    (state / "banwu.toml").write_text(f"library.folders = ['{songs}']\n{player}")
    return [song_id(songs / name) for name in NAMES]


@pytest.fixture
def room(tmp_path, ids, state, songs, catalogue):
    """The state folder of a room that has taken in that box's songs, and whose hub has then gone away."""
    scan(catalogue, songs, settle=0)
    player = SettingsFile(state).config.player
    load_numbers(catalogue, player)
    publish_folder(catalogue, songs)
    publish_numbers(catalogue)
    (room := tmp_path / "room").mkdir()
    (room / "banwu.toml").write_text("hub.url = 'auto'")
    rooms = Catalogue(room, with_hub=True)
    HubLists(rooms.file).keep_layout(HubLayout((str(songs),), player.prefixes))
    with light_hub(catalogue=catalogue) as hub:
        for fetch in (client.fetch_numbers, client.fetch_songs):
            fetch(hub.link, rooms, catalogue.note("birth"))
    return room


def load(state, text):
    (sheet := state.parent / "labels.csv").write_text(text, "utf-8")
    return import_labels(sheet, Store(state))


def styles(state, ids):
    return [decided_for(Store(state), id).labels.style for id in ids]


@pytest.mark.parametrize("box", ["state", "room"])
@pytest.mark.parametrize(
    "text",
    [
        "number,style\n101,tender\n2.0,rock",
        "song,style\n０１０１,tender\nd:\\ktv\\ROCK\\b.mkv,rock",
        "歌曲编号,歌曲,风格\n101,甜蜜蜜,柔情\n2,,摇滚",
        "编号,路径,风格\n2,pop/甜蜜蜜.mpg,柔情\n101,D:\\KTV\\rock\\b.mkv,摇滚",
    ],
)
def test_a_number_or_a_players_path_labels_the_song_that_the_box_would_play(request, ids, box, text):
    state = request.getfixturevalue(box)
    assert load(state, text) == (2, [])
    assert styles(state, ids) == ["tender", "rock"]


def test_a_column_that_only_counts_rows_labels_no_other_song(state, ids):
    count, problems = load(state, "编号,歌曲,风格\n2,甜蜜蜜,柔情\n2,gone.mpg,柔情\n7,,柔情\n,E:\\a.mpg,柔情")
    causes = ["number 2 is 'Boats'", "gone.mpg", "7", "E:"]
    assert [cause in problem for cause, problem in zip(causes, problems, strict=True)] == [True] * 4
    assert "is 'Boats'" in load(state, "编号,歌名,风格\n2,甜蜜蜜,柔情")[1][0]
    assert (count, styles(state, ids)) == (0, [None, None])


def test_a_number_without_a_list_says_what_is_lacking(tmp_path):
    assert "`player.numbers`" in load(tmp_path / "bare", "number,style\n1,rock")[1][0]


def test_a_room_halves_a_tempo_and_refuses_a_late_downbeat_by_the_hubs_hearing(room, ids):
    hearing = hear_samples(tune(0, seconds=8))
    Catalogue(room).keep(Outcome(ids[0], hearing_version(), None, hearing.to_bytes()))
    count, problems = load(room, "number,tempo,downbeat\n101,half,\n2,half,\n101,,0:50")
    assert (count, len(problems)) == (1, 2)
    assert "not heard this song yet" in problems[0]
    heard = analyze(Path("hub:/a.mpg"), hearing=hearing).tempo
    assert decided_for(Store(room), ids[0]).labels.tempo == pytest.approx(heard / 2, abs=0.1)


def test_the_hubs_list_of_labels_reads_into_a_room(state, room, ids, songs):
    load(state, "number,style\n101,tender\n2,rock")
    export_labels(labelled_songs(Store(state)), listed := io.StringIO())
    songs.rename(songs.with_name("elsewhere"))
    assert load(room, listed.getvalue()) == (2, [])
    assert styles(room, ids) == ["tender", "rock"]


@pytest.mark.parametrize("box", ["state", "room"])
def test_a_command_names_one_song_as_a_sheet_does(request, ids, box):
    state = request.getfixturevalue(box)
    assert invoke("label", "101", "--style", "柔情", "--state", state).output == "101: style tender\n"
    assert invoke("label", "D:\\KTV\\rock\\b.mkv", "--style", "rock", "--state", state).exit_code == 0
    assert styles(state, ids) == ["tender", "rock"]
    assert invoke("label", "2", "--state", state).output == "2: style rock\n"
    (line,) = invoke("history", "2", "--state", state).output.splitlines()
    assert 'style: "rock"' in line
    assert "no song number 7" in invoke("label", "7", "--state", state).output
    for mistyped in ("track1", "/elsewhere/gone.mp3"):
        assert invoke("label", mistyped, "--state", state).output.startswith(f"Error: {mistyped}: cannot be read")
