"""Setting up an image of a box, in which no systemd runs. packaging/deb/prove does it on a running one."""

import os
import shutil
import subprocess
from itertools import count

import pytest

from banwu.box.ear.sound_inputs import SoundInput
from banwu.box.packs.current import store_in
from banwu.box.software.keys import trusted_keys
from banwu.box.songs.song_numbers import read_numbers
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.changes import apply, work_out
from banwu.box.system.provisioning.machine import KIOSK, LOGIN, MPV, OPENED, SHARE, Machine
from banwu.errors import FileError
from tests.box.made_up import image
from tests.signing import Studio, read_files

EVERYTHING = [
    "room = 208 牡丹厅",
    r"songs = \\nas\ktv$",
    "songs = /srv/songs",
    r"user = VENUE\ktv",
    "password = hunter2",
    "player = mpv /tmp/mpv.socket",
    "hub = 10.0.0.2",
    "hub_token = sesame",
    "phones = yes",
    "kiosk = yes",
    "key = hq/hq.pub",
]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("BANWU_SYSTEM_ROOT", str(tmp_path / "root"))
    return image(tmp_path / "root")


@pytest.fixture
def set_up(tmp_path, machine):
    def set_up(*lines, on=machine):
        (tmp_path / "answers.txt").write_text("\n".join(lines), "utf-8")
        apply(changes := work_out(read_answers(tmp_path / "answers.txt"), on), on)
        return "\n".join(changes.summary(on))

    Studio(tmp_path, "hq")
    return set_up


def config_of(machine):
    return SettingsFile(machine.state, machine.settings).config


def test_one_file_sets_everything_and_says_what_it_understood(set_up, machine):
    assert 'set room.name = "208 牡丹厅"' in set_up(*EVERYTHING)
    config = config_of(machine)
    assert config.library.folders == ("/mnt/banwu-songs", "/srv/songs")
    assert (config.hub.url, config.hub.token, config.network.host) == ("http://10.0.0.2:8770", "sesame", "0.0.0.0")
    assert (config.player.mpv, machine.text(MPV)) == ("/run/banwu-mpv.socket", 'MPV_SOCKET="/tmp/mpv.socket"\n')
    assert 'SHARE="//nas/ktv\\$"\n' in machine.text(SHARE)
    assert machine.text(LOGIN) == "username=ktv\npassword=hunter2\ndomain=VENUE\n"
    assert machine.text(KIOSK)
    assert [key.name for key in store_in(machine.state).record().trusted] == ["hq"]
    assert "# 1 to 7" in machine.settings.read_text("utf-8")


def test_a_closed_players_room_needs_no_editing_by_hand(set_up, machine, tmp_path):
    (tmp_path / "歌单.csv").write_text("编号,路径\n100234,D:\\KTV\\pop\\a.mpg\n7,E:\\b.mpg\n", "utf-8")
    lines = [r"songs = \\nas\ktv", "numbers = 歌单.csv", r"prefix = D:\KTV", r"prefix = E: = \\NAS\ktv\old"]
    lines += ["offset = 80", "quiet_hours = 3:00-11:00", "lights = artnet 10.0.0.9", "lamps = rgb at 1 x4"]
    set_up(*lines)
    assert set_up(*lines) == ""
    (tmp_path / "歌单.csv").unlink()
    config = config_of(machine)
    songs, faults = read_numbers(config.player, config.folders)
    assert ([song.path for song in songs.values()], faults) == (
        ["/mnt/banwu-songs/pop/a.mpg", "/mnt/banwu-songs/old/b.mpg"],
        [],
    )
    assert SettingsFile(machine.state, machine.settings).settings.offset_ms == 80
    assert (config.library.quiet_hours, config.lights.nodes) == ("03:00-11:00", ("artnet 10.0.0.9",))
    set_up(r"prefix = F:\ = /srv/songs", "lamps = none", "numbers = none", "quiet_hours = none")
    config = config_of(machine)
    assert (config.player.prefixes, config.player.numbers) == ({"F:\\": "/srv/songs"}, "")
    assert (config.lights.nodes, config.library.quiet_hours) == ((), "")


def test_a_song_list_whose_paths_no_prefix_maps_is_refused(set_up, tmp_path):
    (tmp_path / "songs.csv").write_text("number,path\n1,D:\\KTV\\a.mpg\n")
    with pytest.raises(FileError, match=r"line 2: that list names no song.*outside the song folders"):
        set_up("songs = /srv/songs", "numbers = songs.csv")


def test_a_box_becomes_a_hub_and_then_a_room_with_no_songs(set_up, machine):
    set_up(*EVERYTHING)
    set_up("is_hub = yes")
    hub = config_of(machine).hub
    assert (hub.serve, hub.url, hub.token) == (True, "", "")
    set_up("hub = auto", "hub_id = AAAA BBBB CCCC DDDD", "songs = none")
    config = config_of(machine)
    assert (config.hub.serve, config.hub.needs_admission, config.hub.id) == (False, True, "AAAA-BBBB-CCCC-DDDD")
    assert (config.folders, machine.text(SHARE), machine.text(LOGIN)) == ((), None, None)


def test_a_key_for_software_and_one_for_moves_are_each_trusted_for_that_alone(set_up, machine, tmp_path):
    Studio(tmp_path, "software")
    lines = ["key = hq/hq.pub", "software_key = software/software.pub"]
    assert "for software" in set_up(*lines)
    assert [key.name for key in trusted_keys()] == ["software"]
    assert [key.name for key in store_in(machine.state).record().trusted] == ["hq"]
    assert set_up(*lines) == ""


def test_a_reference_recording_is_copied_off_the_stick_and_text_without_one_is_warned_of(set_up, machine, tmp_path):
    (tmp_path / "国歌.mp3").write_text("sound")
    machine.settings.write_text('never_dance = ["dirge"]\n[player]\nlisten = "USB"', "utf-8")
    lines = ["never_dance = 国歌.mp3", "never_dance = 國歌", "never_dance = hymn"]
    (tmp_path / "answers.txt").write_text("\n".join(lines), "utf-8")
    warnings = work_out(read_answers(tmp_path / "answers.txt"), machine).warnings
    assert [warning.split('"')[1] for warning in warnings] == ["dirge", "hymn"]
    set_up(*lines)
    copy = machine.state / "references" / "国歌.mp3"
    assert SettingsFile(machine.state, machine.settings).settings.never_dance == ("dirge", "國歌", "hymn", str(copy))
    assert copy.read_text() == "sound"
    assert set_up(*lines) == ""


def test_secrets_are_never_shown_and_lie_where_only_their_owner_reads(set_up, machine):
    said = set_up(*EVERYTHING)
    for secret, home in (("hunter2", machine.at(LOGIN)), ("sesame", machine.settings)):
        assert secret not in said
        assert [machine.root / name for name, text in read_files(machine.root).items() if secret.encode() in text] == [
            home
        ]
        assert home.stat().st_mode & 0o077 == 0


def test_listening_names_the_only_sound_card_and_never_guesses_between_two(set_up, machine, monkeypatch):
    inputs = [SoundInput(0, "pulse", 2, 44100), SoundInput(1, "USB Audio: - (hw:1,0)", 2, 48000)]
    built_in = SoundInput(2, "HDA Intel: Analog (hw:0,0)", 2, 44100)
    monkeypatch.setattr("banwu.box.system.provisioning.changes.sound_inputs", lambda: [*inputs, built_in])
    with pytest.raises(FileError, match=r'listen = NAME.*"USB Audio: -", "HDA Intel: Analog"'):
        set_up("player = listen")
    monkeypatch.setattr("banwu.box.system.provisioning.changes.sound_inputs", lambda: inputs)
    assert set_up("player = listen") == 'set player.listen = "USB Audio: -"'
    set_up("player = pikaraoke", "listen = MS2109")
    assert config_of(machine).player.listen == "MS2109"
    set_up("listen =")
    assert (config_of(machine).player.listen, config_of(machine).player.pikaraoke) == ("", "http://127.0.0.1:5555")


def test_a_box_that_only_listens_needs_no_song_folder(set_up, machine):
    set_up("songs = /srv/songs", "player = listen", "listen = USB")
    assert set_up("player = listen") == ""
    shutil.rmtree(machine.at("/srv/songs"))
    assert set_up("player = listen") == "set library.folders = []"


def test_twice_is_the_same_as_once(set_up, machine):
    set_up(*EVERYTHING)
    machine.at(KIOSK).write_text('STAGE_OPTIONS="lyrics=0"\n')
    before = read_files(machine.root)
    assert set_up(*EVERYTHING) == ""
    assert read_files(machine.root) == before


def test_what_is_left_out_stays_and_what_is_replaced_goes(set_up, machine):
    set_up(*EVERYTHING)
    set_up("songs = /srv/songs", "player = http", "hub =", "kiosk = no")
    assert [machine.text(name) for name in (SHARE, LOGIN, MPV, KIOSK)] == [None] * 4
    config = config_of(machine)
    assert (config.room.name, config.network.host, config.hub.token) == ("208 牡丹厅", "0.0.0.0", "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("songs = nas:/ktv", "sudo apt install nfs-common"),
        ("songs = /tmp/songs", "no place for songs"),
        ("songs = /srv/../var/lib/banwu/songs", "no place for songs"),
        ("songs = /srv/songs/a.mp3", "Not a directory"),
        ("key = hq/hq.pub", "was retired"),
    ],
)
def test_an_answer_that_does_not_fit_the_box_names_its_line_and_changes_nothing(set_up, machine, line, cause):
    set_up("key = hq/hq.pub")
    store_in(machine.state).retire("hq")
    before = read_files(machine.root)
    with pytest.raises(FileError, match=f"answers.txt: line 3: .*{cause}"):
        set_up("room = 1", "kiosk = yes", line)
    assert read_files(machine.root) == before


def test_cut_off_at_any_write_it_leaves_whole_files_and_a_second_run_finishes(set_up, machine, tmp_path, monkeypatch):
    class Cut(BaseException):
        pass

    def fsync(_):
        if not next(left):
            raise Cut

    fresh = read_files(machine.root)
    set_up(*EVERYTHING)
    finished = read_files(machine.root)
    for writes in count():
        box, left = image(tmp_path / f"cut-{writes}"), count(writes, -1)
        monkeypatch.setattr(os, "fsync", fsync)
        try:
            set_up(*EVERYTHING, on=box)
            break
        except Cut:
            assert read_files(box.root).items() <= fresh.items() | finished.items()
        set_up(*EVERYTHING, on=box)
        assert read_files(box.root) == finished
    assert writes > 10


def test_a_folder_that_was_opened_is_recorded_once(program, machine):
    program("setfacl")
    (home := machine.at("/ktv")).mkdir(0o700)
    for _ in range(2):
        Machine(machine.root, "nobody").let_through(home)
    assert "user:nobody:--x" in subprocess.check_output(["getfacl", "-p", home], text=True)
    assert machine.text(OPENED) == f"{home}\n"
