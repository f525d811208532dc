"""From a studio's folder to a box that is dancing, by the commands that people type."""

import os
import shlex
import sqlite3
import subprocess
from contextlib import closing

import pytest

from banwu.box.catalogue import database
from banwu.box.packs.current import installed_pack, moves_of
from banwu.library.pack import GENERATOR
from banwu.library.starter import starter_moves
from banwu.music.hearing.networks import model_bytes
from banwu.music.style import prototypes
from tests.command_line import invoke
from tests.running_box import BANWU, running_box
from tests.signing import Studio, moves, write_files
from tests.songs import write_song


@pytest.fixture
def banwu(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BANWU_STATE", str(tmp_path / "state"))

    def run(line, exit_code=0):
        result = invoke(*shlex.split(line))
        assert result.exit_code == exit_code, result.output
        return result.output

    return run


def danced(box):
    return {choice["move"] for choice in box.timeline()["moves"]}


def test_a_stick_changes_a_running_box_at_its_next_song_without_hearing_it_again(banwu, tmp_path):
    for folder in ("songs", "stick"):
        (tmp_path / folder).mkdir()
    first, second = (write_song(tmp_path / f"songs/{bpm}.wav", bpm=bpm, seconds=30) for bpm in (100, 120))
    write_files(tmp_path / "春节", moves("挥手", "clap"))
    banwu("moves keygen chain")
    banwu("moves keys add chain.pub")
    banwu("moves sign 春节 --key chain.key --serial 7 --replace -o stick/new.banwupack")

    def hearings():
        with closing(sqlite3.connect(box.state / database.FILE_NAME)) as connection:
            return connection.execute("SELECT rowid, * FROM hearings").fetchall()

    once = "[library]\nprecompute = false"  # or it may race the queue to a song, and store its hearing twice
    with running_box(tmp_path, settings=once) as box, box.subscribe() as screen:
        box.dance(first)
        box.post("/api/playback", playing=False)
        box.post("/api/queue?wait=true", path=str(second))
        before, heard = danced(box), hearings()

        with subprocess.Popen([*BANWU, "moves", "stick", "stick"]) as stick:
            screen.next("state", lambda state: state["notice"] and state["notice"]["tone"] == "working")
            result = screen.next("state", lambda state: state["notice"] and state["notice"]["tone"] != "working")
        assert stick.returncode == 0
        assert result["notice"]["en"] == "Installed 春节 #7. It dances from the next song\nPull the stick out now"
        (report,) = (path.read_text("utf-8-sig") for path in (tmp_path / "stick/banwu-reports").iterdir())
        assert "ok       moves: 春节 #7" in report
        assert "春节 #7" in banwu("status")
        assert box.get("/api/moves")["pack"] == "春节 #7"
        assert danced(box) == before

        box.dance(second)
        assert danced(box) <= {"挥手", "clap"}
        assert "Back to starter" in banwu("moves rollback")
        box.dance(first)
        assert danced(box) == before
        assert hearings() == heard


def test_a_pack_stacks_on_the_starter_moves_which_stand_in_if_it_is_lost(banwu, tmp_path):
    banwu(f"moves keys add {(studio := Studio(tmp_path)).pub}")
    assert "Installed spring #1" in banwu(f"moves install {studio.sign(1, moves('挥手'))}")
    pack = installed_pack(tmp_path / "state")
    assert [move.name for move in moves_of(pack).moves] == [*(move.name for move in starter_moves().moves), "挥手"]
    assert len(moves_of(type(pack)(type(pack.store)(tmp_path / "lost"), pack.release)).moves) == len(
        starter_moves().moves
    )
    assert "(signed the installed pack, spring #1)" in banwu("moves keys list")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(b'[move.a]\narms = "no-such-pose"', "no-such-pose"), (b'[move.a]\nrole = "bow"', "no move to dance")],
)
def test_a_pack_that_does_not_dance_is_neither_signed_nor_installed(banwu, tmp_path, text, cause):
    banwu(f"moves keys add {(studio := Studio(tmp_path)).pub}")
    assert cause in banwu(f"moves install {studio.sign(1, {'a.toml': text}, replaces=True)}", 1)
    assert installed_pack(tmp_path / "state") is None
    assert cause in banwu("moves sign studio/source-1 --key studio/studio.key --serial 1 --replace", 1)
    assert not list(tmp_path.glob("*.banwupack"))


def test_a_box_generates_with_its_packs_own_network_and_refuses_a_damaged_one(banwu, tmp_path):
    banwu(f"moves keys add {(studio := Studio(tmp_path)).pub}")
    own = model_bytes(GENERATOR).replace(prototypes().model.encode(), b"an-older-one")
    assert f"{GENERATOR} is damaged" in banwu(f"moves install {studio.sign(1, {GENERATOR: own[:999]})}", 1)
    (tmp_path / "songs").mkdir()
    song = write_song(tmp_path / "songs/a.wav", seconds=30)
    with running_box(tmp_path, settings='selector = "generate"') as box:
        box.dance(song)
        shipped = {name for name in danced(box) if name.startswith("gen-")}
    banwu(f"moves install {studio.sign(2, {GENERATOR: own})}")
    with running_box(tmp_path) as box:
        box.dance(song)
        chains = {name for name in danced(box) if name.startswith("gen-")}
    assert min(len(shipped), len(chains)) >= 2
    assert not shipped & chains


def test_another_user_leaves_no_files_that_the_box_could_not_replace(banwu, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert "sudo -u" in banwu(f"moves keys add {Studio(tmp_path).pub}", 1)
    assert not list((tmp_path / "state").iterdir())
