import asyncio
import threading
from contextlib import closing

import msgspec
import pytest
from msgspec import Struct

from banwu.box.problems import Monitor
from banwu.box.upkeep.chores import Chore, Chores
from banwu.box.venue import rooms
from banwu.box.venue.messages import Call, Topic
from banwu.errors import BanwuError
from tests.box.venue.made_up import call_of
from tests.running_box import PATIENCE, until


class Greeting(Struct):
    text: str


GREETING = Topic("greeting", Greeting)


def test_a_chore_that_is_woken_does_not_wait_for_its_time():
    runs = threading.Semaphore(0)
    with closing(Chores()) as chores:
        chores.start(chore := Chore("daily", runs.release, Monitor("rooms_failing"), every=86400))
        assert runs.acquire(timeout=PATIENCE)
        assert not runs.acquire(timeout=0.05)
        chore.wake()
        assert runs.acquire(timeout=PATIENCE)


def test_a_check_in_waits_until_there_is_news_for_that_room(venue):
    greetings = {}
    venue.news.add_topic(GREETING, lambda room: greetings.get(room.report.name))
    venue.news.read_marks()

    async def two_rooms():
        seen = (await venue.check_in(call_of("101"), "")).edition
        first, second = (asyncio.ensure_future(venue.check_in(call_of(name, seen=seen), "")) for name in ("101", "102"))
        await asyncio.sleep(0)
        greetings["101"] = Greeting("hello")
        venue.news.announce()
        assert GREETING.read((await first).parts) == Greeting("hello")
        assert not second.done()
        venue.news.add_mark("weather", lambda: "rain")
        assert "weather" in (await second).marks

    asyncio.run(two_rooms())


def test_a_report_that_was_overtaken_on_the_way_is_passed_over(venue):
    venue.rooms.note_call(call_of("101", serial=2, song="later"), "")
    assert venue.rooms.note_call(call_of("101", serial=1, song="earlier"), "").report.song == "later"
    assert venue.rooms.note_call(call_of("101", run="restarted", song="new"), "").report.song == "new"


def test_rooms_stay_listed_across_a_restart_as_silent_and_without_their_songs(venue, tmp_path):
    asyncio.run(venue.check_in(call_of("101", song="a secret"), ""))
    (room,) = until(lambda: rooms.Rooms(tmp_path).all())
    assert (room.report.name, room.report.song, rooms.Rooms(tmp_path).is_silent(room)) == ("101", "", True)
    assert not venue.rooms.is_silent(room)


def test_a_full_list_refuses_a_new_room_and_still_hears_the_others(venue, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 1)
    venue.rooms.note_call(call_of("101"), "")
    with pytest.raises(BanwuError, match="at most 1 rooms"):
        venue.rooms.note_call(call_of("102"), "")
    assert venue.rooms.note_call(call_of("101", song="b"), "").report.song == "b"


def test_a_later_release_may_add_fields_modes_and_topics():
    later = {"secret": "s" * 16, "new": 1, "report": {"mode": "juggling", "new": 1, "parts": {"greeting": b"\xc1"}}}
    report = msgspec.msgpack.decode(msgspec.msgpack.encode(later), type=Call).report
    assert (report.mode, GREETING.read(report.parts)) == ("juggling", None)


def test_of_two_boxes_with_copies_of_one_disk_just_one_is_told_to_draw_a_new_secret(venue):
    told = [asyncio.run(venue.check_in(call_of("101", run=run), "")).secret_taken for run in "abab"]
    assert told == [False, False, True, False]
