"""Rooms follow the hub's pack and avatars. Trial dances and portraits are left to test_room_without_files.py."""

import json
import shutil
import struct
from io import BytesIO

import pytest

from banwu.box.hub.files.avatars import follow_avatars
from banwu.box.hub.files.offers import pack_choice, stock_shelf
from banwu.box.hub.files.packs import follow_pack
from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.holdings import AvatarChoices
from banwu.box.packs.current import store_in
from banwu.box.packs.install import install_pack
from banwu.box.state.avatars import Avatars
from banwu.errors import BanwuError
from tests.box.decisions.boxes import StateFolder
from tests.box.hub.light_hub import light_hub
from tests.signing import Studio, moves


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr("banwu.box.packs.install.load_installed", lambda _: None)
    monkeypatch.setattr("banwu.box.packs.install.try_moves", lambda _: None)
    monkeypatch.setattr("banwu.box.state.avatars._load_and_draw", lambda _: b"a portrait")
    shelf, state = Shelf(), StateFolder(tmp_path / "hub").state
    stock_shelf(shelf, state)
    with light_hub(shelf=shelf) as hub:
        hub.state, hub.avatars = state, Avatars(state)
        yield hub


@pytest.fixture
def room(tmp_path):
    return StateFolder(tmp_path / "room", room=True)


@pytest.fixture
def studio(tmp_path, hub, room):
    studio = Studio(tmp_path)
    for box in (hub, room):
        store_in(box.state).trust(studio.key)
    return studio


def pack_after_call(hub, room):
    assert follow_pack(hub.link, room.state, pack_choice(hub.state)) == []
    return store_in(room.state).record().current.title


def pack_files_sent(hub):
    return sum("/pack-files/" in path for path in hub.asked)


def test_a_new_pack_sends_only_its_new_moves(hub, room, studio):
    install_pack(hub.state, studio.sign(1, moves("a", "b", "c")))
    assert (pack_after_call(hub, room), pack_files_sent(hub)) == ("spring #1", 3)
    install_pack(hub.state, studio.sign(2, moves("a", "b", "c", "d")))
    assert (pack_after_call(hub, room), pack_files_sent(hub)) == ("spring #2", 4)


def test_a_pack_that_breaks_off_keeps_the_files_that_came(hub, room, studio):
    release = install_pack(hub.state, studio.sign(1, moves("a", "b", "c"))).release
    last = store_in(hub.state).moves(release) / "c.toml"
    last.rename(aside := hub.state / "aside")
    with pytest.raises(BanwuError, match="no longer has"):
        pack_after_call(hub, room)
    aside.rename(last)
    hub.asked.clear()
    assert (pack_after_call(hub, room), pack_files_sent(hub)) == ("spring #1", 1)


def test_a_room_checks_a_pack_with_its_own_keys_and_says_what_to_do(hub, room, tmp_path):
    stranger = Studio(tmp_path, "stranger")
    store_in(hub.state).trust(stranger.key)
    release = install_pack(hub.state, stranger.sign(1, moves("a"))).release
    (problem,) = follow_pack(hub.link, room.state, pack_choice(hub.state))
    assert ("spring #1" in problem.what, "keys add" in problem.fix, pack_files_sent(hub)) == (True, True, 0)

    store_in(room.state).trust(stranger.key)
    move = store_in(hub.state).moves(release) / "a.toml"
    move.write_bytes(move.read_bytes().swapcase())
    (problem,) = follow_pack(hub.link, room.state, pack_choice(hub.state))
    assert "was altered" in problem.what
    assert store_in(room.state).record().current.title == "starter"


def test_a_room_learns_a_new_key_from_the_pack_before_the_hubs(hub, room, studio, tmp_path):
    successor = Studio(tmp_path, "successor")
    install_pack(hub.state, studio.sign(1, moves("a"), trust=(successor.key,)))
    install_pack(hub.state, successor.sign(2, moves("b")))
    assert pack_after_call(hub, room) == "spring #2"


def test_a_rollback_in_a_room_holds_until_the_hub_has_a_newer_pack(hub, room, studio):
    install_pack(hub.state, studio.sign(1, moves("a")))
    pack_after_call(hub, room)
    store_in(room.state).rollback()
    assert pack_after_call(hub, room) == "starter"
    install_pack(hub.state, studio.sign(2, moves("b")))
    assert pack_after_call(hub, room) == "spring #2"


def test_rooms_follow_the_hubs_rollback_and_its_return_and_outlast_its_disk(hub, room, studio):
    first, second = studio.sign(1, moves("a")), studio.sign(2, moves("b"))
    for pack in (first, second):
        install_pack(hub.state, pack)
        pack_after_call(hub, room)
    store_in(hub.state).rollback()
    assert [pack_after_call(hub, room) for _ in range(2)] == ["spring #1"] * 2
    install_pack(hub.state, second)
    assert pack_after_call(hub, room) == "spring #2"

    shutil.rmtree(hub.state / "packs")
    assert pack_after_call(hub, room) == "spring #2"
    store_in(hub.state).trust(studio.key)
    install_pack(hub.state, first)
    assert pack_after_call(hub, room) == "spring #2"


def add(avatars, name):
    text = json.dumps({"extensions": {"VRMC_vrm": {"humanoid": {"humanBones": {name: {}}}}}}).encode()
    return avatars.add(BytesIO(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text), name).id


def avatars_after_call(hub, room):
    history = hub.avatars.history()
    assert follow_avatars(hub.link, room.state, AvatarChoices(history.removed, history.lead)) == []
    return sorted(avatar.name for avatar in Avatars(room.state).all())


def test_the_hubs_avatars_come_and_go_and_a_rooms_own_stay(hub, room):
    for name in ("own", "both"):
        add(Avatars(room.state), name)
    ids = [add(hub.avatars, name) for name in ("both", "hubs")]
    assert avatars_after_call(hub, room) == ["both", "hubs", "own"]
    for id in ids:
        hub.avatars.remove(id)
    assert avatars_after_call(hub, room) == ["both", "own"]
    add(hub.avatars, "hubs")
    assert avatars_after_call(hub, room) == ["both", "hubs", "own"]
    Avatars(room.state).remove(ids[1])
    assert avatars_after_call(hub, room) == ["both", "own"]


def test_the_hubs_lead_holds_in_a_room_until_that_chooses_its_own(hub, room):
    first, second = add(hub.avatars, "first"), add(hub.avatars, "second")
    leads = []
    for lead, rooms_choice in [(first, None), ("", None), (first, second), ("", None)]:
        hub.avatars.note_lead(lead)
        avatars_after_call(hub, room)
        leads.append(room.settings.avatar)
        if rooms_choice:
            room.change(avatar=rooms_choice)
    assert leads == [first, "", first, second]
