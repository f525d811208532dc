import asyncio
import shutil

import pytest
from msgspec.structs import replace

from banwu.box.venue import ordering, rooms
from banwu.box.venue.console_address import console_address
from banwu.box.venue.messages import RoomReport
from banwu.box.venue.orders import ORDER, REQUESTS, Reply, RoomState
from banwu.box.venue.rooms import KnownRoom, NoSuchRoom
from banwu.errors import Conflict
from tests.box.venue.made_up import FOLLOWING, call_of, problem
from tests.stored.samples import STORED_0_2


def called(venue, name, **report):
    return venue.rooms.note_call(call_of(name, **report), "192.168.1.20").id


def told(venue, id, topic=ORDER):
    return topic.read(venue.news.news_for(venue.rooms.listed(id)).parts)


def listed(venue):
    return {room.name: room for room in venue.listing().rooms}


def test_silent_rooms_come_first_then_serious_problems_then_minor_ones_then_the_rest_by_number(start_hub):
    called(before := start_hub(), "off")
    before.close()
    venue = start_hub()
    called(venue, "A10"), called(venue, "a9"), called(venue, "7")
    called(venue, "minor", problems=[problem("songs_failed"), problem("song_not_found")])
    called(venue, "serious", problems=[problem("disk_low")])
    assert list(listed(venue)) == ["off", "serious", "minor", "7", "a9", "A10"]


def test_a_room_that_stops_calling_goes_silent_and_stays_until_it_is_forgotten(venue, start_hub, monkeypatch):
    id = called(venue, "101", song="a song", mode="dancing")
    monkeypatch.setattr(rooms, "SILENT_AFTER", 0)
    assert (listed(venue)["101"].is_silent, listed(venue)["101"].song) == (True, "")
    venue.close()
    start_hub().forget(id)
    assert listed(start_hub()) == {}


def test_a_change_waits_across_a_restart_and_is_pending_until_the_room_has_made_it(venue, start_hub):
    id, _ = called(venue, "101"), called(venue, "102")
    venue.orders.change_styles([id], ["rock"])
    venue = start_hub()
    called(venue, "101")
    waiting, other = listed(venue)["101"], listed(venue)["102"]
    assert (waiting.is_pending, waiting.styles, waiting.wanted_styles) == (True, FOLLOWING.styles, ["rock"])
    assert not other.is_pending
    called(venue, "101", state=RoomState(order_done=told(venue, id).id, styles=["rock"], rooms_own=["styles"]))
    assert (listed(venue)["101"].is_pending, told(venue, id)) == (False, None)


def test_a_list_that_release_0_2_stored_opens_with_its_pending_change(tmp_path, start_hub):
    shutil.copy(STORED_0_2 / "rooms.json", tmp_path)
    room = listed(start_hub())["208"]
    assert (room.version, room.rooms_own, room.is_pending, room.wanted_styles) == ("0.2.0", ["dancers"], True, ["rock"])


def test_a_change_for_all_replaces_one_that_is_still_waiting_and_keeps_the_rest_of_it(venue):
    id = called(venue, "101")
    venue.orders.follow_venue([id], ["dancers"])
    venue.orders.change_styles([id], ["rock"])
    first = told(venue, id)
    venue.orders.change_styles("all", ["rap"])
    called(venue, "101", state=replace(FOLLOWING, order_done=first.id))
    assert (told(venue, id).styles, told(venue, id).follow_venue) == ([], ["dancers", "styles"])
    assert venue.listing().styles == listed(venue)["101"].wanted_styles == ["rap"]


def test_a_change_that_names_an_unknown_room_changes_none(venue):
    id = called(venue, "101")
    with pytest.raises(NoSuchRoom):
        venue.orders.change_styles([id, "gone"], ["rock"])
    assert told(venue, id) is None


def test_a_request_that_a_room_leaves_unanswered_is_withdrawn(venue, monkeypatch):
    monkeypatch.setattr(ordering, "REPLY_SECONDS", 0.01)
    id = called(venue, "101")
    with pytest.raises(Conflict, match="101 does not answer"):
        asyncio.run(venue.requests.end_party(id))
    assert told(venue, id, REQUESTS) is None


def address_for(caller="192.168.1.20", host="0.0.0.0", port=8770, code="a-B_1"):
    return console_address(KnownRoom("", RoomReport(), caller), Reply(host=host, port=port, code=code), "192.168.1.10")


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ({}, "http://192.168.1.20:8770"),
        ({"host": "example.invalid/x?"}, "http://192.168.1.20:8770"),
        ({"host": "10.0.0.7", "port": 80}, "http://10.0.0.7:80"),
        ({"caller": "127.0.0.1"}, "http://192.168.1.10:8770"),
        ({"caller": "fd00::2", "host": "::"}, "http://[fd00::2]:8770"),
    ],
)
def test_a_rooms_console_is_where_it_calls_from_or_at_the_one_private_address_that_it_listens_on(given, origin):
    assert address_for(**given) == f"{origin}/pair?code=a-B_1"


@pytest.mark.parametrize(
    "given",
    [
        *({"host": host} for host in ("11.0.0.1", "127.0.0.1", "fe80::1", "fd00::1%]@x")),
        *({"port": port} for port in (0, -1, 65536)),
        *({"code": code} for code in ("", "a&to=stage", "a\n")),
    ],
)
def test_no_address_is_made_of_anything_else(given):
    with pytest.raises(Conflict, match="not on the venue's network"):
        address_for(**given)
