"""The hub's side of the check-in. Any box is a hub once a room calls it, and until then this costs it nothing."""

import threading
from contextlib import suppress

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.problems import Monitor
from banwu.box.upkeep.chores import Chore, Chores
from banwu.box.venue.listing import RoomList, room_list
from banwu.box.venue.messages import CATALOGUE, RECORDS, Call, News
from banwu.box.venue.news import NewsFeed
from banwu.box.venue.ordering import Orders, Requests
from banwu.box.venue.rooms import Rooms, SecretTaken
from banwu.errors import FileError
from banwu.files import stamp_of

LOOK_EVERY = 0.25  # seconds between looks at the marks; other programs change the state folder too, and tell nobody
CATALOGUE_REST = 30.0  # seconds; while the hub hears its library, the catalogue changes with every song


class Venue:
    def __init__(self, settings: LiveSettings, catalogue: Catalogue, chores: Chores) -> None:
        store = settings.store
        self.rooms = Rooms(store.state)
        self.news = NewsFeed(self.rooms)
        self.news.add_mark(RECORDS, lambda: stamp_of(store.path), every=0)
        self.news.add_mark(CATALOGUE, catalogue.file.stamp, longest_rest=CATALOGUE_REST)
        self.orders = Orders(self.rooms, self.news, settings)
        self.requests = Requests(self.rooms, self.news)
        self._settings, self._chores = settings, chores
        self._first_call = threading.Lock()  # taken once, and never given back

    def has_rooms(self) -> bool:
        return len(self.rooms) > 0

    def listing(self) -> RoomList:
        return room_list(self.rooms, self._settings.in_force)

    def forget(self, room_id: str) -> None:
        self.rooms.forget(room_id)
        self.rooms.save()

    async def check_in(self, call: Call, address: str) -> News:
        try:
            room = self.rooms.note_call(call, address)
        except SecretTaken:
            return News(secret_taken=True)
        if self._first_call.acquire(blocking=False):
            self._chores.start(Chore("marks", self.news.read_marks, Monitor("rooms_failing"), every=LOOK_EVERY))
            self._chores.start(Chore("rooms", self.rooms.save_if_due, Monitor("rooms_failing")))
        if not call.seen:
            self.news.announce(room.id)  # a new report may change the news for which the room's other call waits
        return await self.news.next_news(room, call.seen)

    def close(self) -> None:
        with suppress(FileError):
            self.rooms.save()
