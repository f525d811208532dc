"""A stick, with a stand-in for the running box. tests/box/packs/test_install.py has the real one."""

import json
import os
import shutil
import zipfile
from types import SimpleNamespace

import msgspec
import pytest

from banwu.box.packs.current import store_in
from banwu.box.packs.stick import words
from banwu.box.problems import Problem
from banwu.box.software.attempts import last_attempt
from banwu.box.software.held import held_releases
from banwu.box.software.system import own_architecture
from banwu.box.state.folder import TOKEN, Running, running_record
from banwu.library.signed.refusal import Reason
from banwu.stage.wire import Notice
from tests.box.software.releases import HeadOffice
from tests.command_line import invoke
from tests.signing import Studio, moves, read_files, write_files
from tests.web_server import Files, web_server

PACK = moves("wave")
LITTER = {
    "._spring.banwupack": b"\0\5\x16\7",
    ".Trashes/501/old.banwupack": b"",
    "$RECYCLE.BIN/S-1-5/$R1.banwupack": b"",
    "System Volume Information/IndexerVolumeGuid": b"",
    "__MACOSX/spring/manifest.banwu": b"",
    "songs/小苹果.zip": b"PK",
    os.fsdecode("歌.mp3".encode("gbk")): b"",
}


@pytest.fixture
def room(tmp_path, monkeypatch):
    class Screen(Files):
        def do_POST(self):
            room.notices.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

    def plug_in():
        room.notices.clear()
        return invoke("moves", "stick", stick, "--state", state)

    def report():
        (file,) = (stick / "banwu-reports").iterdir()
        return file.read_text("utf-8-sig")

    state, stick, studio = tmp_path / "state", write_files(tmp_path / "stick", LITTER), Studio(tmp_path)
    state.mkdir()
    (store := store_in(state)).trust(studio.key)
    room = SimpleNamespace(state=state, stick=stick, studio=studio, store=store, plug_in=plug_in, report=report)
    room.notices, room.problems = [], []
    monkeypatch.setattr("banwu.box.packs.install.load_installed", lambda pack: None)
    monkeypatch.setattr("banwu.box.packs.install.try_moves", lambda moves: None)
    monkeypatch.setattr("banwu.box.packs.stick.report.examine", lambda *_: [("hub", room.problems)])
    with web_server(tmp_path, Screen) as server:
        running_record(state).save(Running(server.url))
        yield room


def test_a_guests_stick_shows_nothing_and_is_not_written_to(room):
    assert room.plug_in().exit_code == 0
    assert (room.notices, read_files(room.stick)) == ([], LITTER)


@pytest.mark.parametrize(
    "name", ["spring.banwupack", "SPRING (1).BANWUPACK", "动作包/spring.zip", "spring/spring", "."]
)
def test_a_pack_is_found_however_it_was_copied(room, name):
    (room.stick / name).parent.mkdir(exist_ok=True)
    room.studio.sign(1, PACK, room.stick / name)
    assert room.plug_in().output.splitlines() == [
        "Installed spring #1, which dances with the starter moves; fetched 1 of 1 files (0.0 MB)"
    ]
    *working, result = room.notices
    assert working
    assert all(notice["tone"] == "working" and "请勿拔出" in notice["zh"] for notice in working)
    assert (result["tone"], result["zh"]) == ("done", "已安装 spring #1，下一首歌起生效\n现在可以拔出 U 盘")
    assert "Installed spring #1" in room.report()


def test_the_newest_pack_wins_after_those_that_bring_its_key(room, tmp_path):
    heir = Studio(tmp_path, "heir")
    room.studio.sign(1, moves("a"), room.stick / "z.banwupack")
    room.studio.sign(2, moves("b"), room.stick / "y.banwupack", trust=(heir.key,))
    heir.sign(3, moves("c"), room.stick / "x.banwupack")
    heir.sign(4, moves("d"), room.stick / "w.banwupack")
    assert room.plug_in().exit_code == 0
    assert (room.store.record().current.serial, room.store.record().previous.serial) == (4, 2)
    assert room.plug_in().exit_code == 0
    assert "already has spring #4" in room.notices[-1]["en"]


def test_a_refusal_is_not_hidden_by_the_pack_that_the_box_already_has(room, tmp_path):
    room.studio.sign(1, PACK, room.stick / "1.banwupack")
    room.plug_in()
    (stranger := Studio(tmp_path, "stranger")).sign(2, PACK, room.stick / "2.banwupack")
    assert room.plug_in().exit_code == 1
    assert room.notices[-1]["tone"] == "failed"
    assert room.notices[-1]["en"] == "Not installed: this box does not trust the pack's key\nPull the stick out now"
    assert stranger.key.id in room.report()
    assert f"studio ({room.studio.key.id})" in room.report()


def test_an_old_stick_says_so(room):
    room.studio.sign(2, PACK, room.stick / "spring.banwupack")
    room.plug_in()
    room.studio.sign(1, PACK, room.stick / "spring.banwupack")
    assert room.plug_in().exit_code == 1
    assert "no newer" in room.notices[-1]["en"]


def test_a_stick_pulled_out_early_is_told_of_and_finishes_the_next_time(room, tmp_path, monkeypatch):
    def pulled_out(*_):
        monkeypatch.setattr(zipfile.ZipFile, "open", read)
        room.stick.rename(tmp_path / "pocket")
        raise OSError(5, "Input/output error")

    room.studio.sign(1, PACK, room.stick / "spring.banwupack")
    read = zipfile.ZipFile.open
    monkeypatch.setattr(zipfile.ZipFile, "open", pulled_out)
    assert room.plug_in().exit_code == 1
    assert "plug it in again" in room.notices[-1]["en"]
    assert "Pull the stick out" not in room.notices[-1]["en"]
    shutil.move(tmp_path / "pocket", room.stick)
    assert room.plug_in().exit_code == 0


def test_a_stick_that_takes_no_report_still_installs(room):
    (room.stick / "banwu-reports").touch()
    room.studio.sign(1, PACK, room.stick / "spring.banwupack")
    assert room.plug_in().exit_code == 0
    assert room.notices[-1]["tone"] == "done"
    assert "report could not be written" in room.notices[-1]["en"]


def test_the_report_holds_no_token_or_password(room):
    write_files(room.state, {TOKEN: b"own-secret\n", "banwu.toml": b'[hub]\ntoken = "hub-secret"'})
    what = "The hub at http://boss:p@ss-secret@hub:8770/?key=url-secret refuses hub-secret, and own-secret"
    room.problems.append(Problem("hub", what, "Check the hub."))
    room.studio.sign(1, PACK, room.stick / "spring.banwupack")
    room.plug_in()
    assert "The hub at http://hub:8770/ refuses ***, and ***" in room.report()
    assert "-secret" not in room.report()


def test_every_reason_has_its_words():
    assert set(words.REASONS) == set(Reason.__args__)


def held_by(room):
    return [(each.version, each.architecture) for each in held_releases(room.state)]


def test_the_newest_release_is_taken_in_beside_a_pack_and_is_not_installed(room, office):
    room.studio.sign(1, PACK, room.stick / "spring.banwupack")
    for release in (office.release("9.0.0"), office.release("10.0.0"), office.release("11.0.0", architecture="mips")):
        shutil.copy(release, room.stick / release.name.upper())
    assert room.plug_in().exit_code == 0
    assert held_by(room) == [("10.0.0", own_architecture())]
    assert last_attempt(room.state) is None
    assert room.notices[-1]["tone"] == "done"
    for said in (room.notices[-1]["en"], room.report()):
        assert "Installed spring #1" in said
        assert "banwu 10.0.0 is ready" in said


def test_a_release_for_another_processor_is_refused_by_a_room_and_kept_by_a_hub(room, office):
    shutil.copy(office.release("9.0.0", architecture="mips"), room.stick)
    assert room.plug_in().exit_code == 1
    assert room.notices[-1]["tone"] == "failed"
    assert f"Ask head office for the release for {own_architecture()}" in room.notices[-1]["en"]
    (room.state / "banwu.toml").write_text("[hub]\nserve = true\n")
    assert room.plug_in().exit_code == 0
    assert held_by(room) == [("9.0.0", "mips")]


def test_a_refused_release_does_not_stop_the_pack_and_its_notice_fits_the_screen(room, office, tmp_path):
    room.studio.sign(1, PACK, room.stick / "spring.banwupack")
    shutil.copy(HeadOffice(tmp_path, "stranger").release("9.0.0"), room.stick)
    shutil.copy(office.release("0.2.0"), room.stick)
    assert room.plug_in().exit_code == 1
    assert room.store.record().current.title == "spring #1"
    assert "sudo banwu software trust" in room.report()
    assert msgspec.convert(room.notices[-1], Notice).en.endswith("Pull the stick out now")
