"""Boxes as state folders with no daemon, for tests of what they decide and share."""

import shutil

import msgspec

from banwu.box.decisions.exchange import Answer, Offer, answer, exchange
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import Change, decide, decided_for, labelled_songs
from banwu.box.hub.messages import decode
from banwu.box.state.settings_file import SettingsFile


class StateFolder:
    def __init__(self, state, room=False):
        self.state, self.room = state, room
        self.start()

    def start(self):
        self.state.mkdir(parents=True, exist_ok=True)
        if self.room and not (self.state / "banwu.toml").exists():
            (self.state / "banwu.toml").write_text("[hub]\nurl = 'http://hub.invalid'\n")
        self.live = LiveSettings(SettingsFile(self.state), self.state)
        self.store = self.live.store
        self.live.refresh()

    def wipe(self):
        shutil.rmtree(self.state)
        self.start()

    def label(self, song, **values):
        return decide(self.store, Change(song, values))[0]

    def labels(self, song):
        return decided_for(self.store, song).labels

    def all_labels(self):
        return {song.id: song.labels for song in labelled_songs(self.store)}

    def change(self, **changes):
        return self.live.change(changes)

    @property
    def settings(self):
        self.live.refresh()
        return self.live.in_force

    def records(self):
        return {row.bare() for page in self.store.pages() for row in page}

    def answer(self, offer):
        """As a hub, through the same bytes as on the network."""
        reply = answer(self.store, decode(msgspec.msgpack.encode(offer), Offer))
        return decode(msgspec.msgpack.encode(reply), Answer)

    def call(self, hub):
        """Return how many records went either way."""
        sent = []

        def ask(offer):
            reply = hub.answer(offer)
            sent.extend([*offer.records, *reply.records])
            return reply

        exchange(self.store, ask)
        return len(sent)
