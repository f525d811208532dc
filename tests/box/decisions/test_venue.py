"""A hub and three rooms, to which everything happens in a random order."""

import random
import time
from contextlib import suppress

import pytest

from banwu.box.decisions.exchange import exchange
from banwu.box.decisions.records import SONG
from banwu.box.decisions.songs import decided_for
from banwu.box.hub.bundle import export_bundle, import_bundle
from tests.box.decisions.boxes import StateFolder

SONGS, WORDS = ["a", "b", "c"], ["anthem", "hymn", "dirge"]
VALUES = {"style": ["rap", "rock", "tender"], "tempo": [60.0, 90.0, 120.0], "take": [1, 2, 3]}
STEPS = 70


class LostConnection(Exception):
    pass


class Venue:
    """It notes, apart from the stores, which decision each person made in sight of which others."""

    def __init__(self, folder, dice, monkeypatch):
        self.folder, self.dice = folder, dice
        self.hub = StateFolder(folder / "hub")
        self.rooms = [StateFolder(folder / f"room {number}", room=True) for number in range(3)]
        self.boxes = [self.hub, *self.rooms]
        self.clocks = dict.fromkeys(self.boxes, 1.8e18)
        self.now = 0
        monkeypatch.setattr(time, "time_ns", lambda: self.now)
        self.on_disk = {box: set() for box in self.boxes}  # all that each box has held since its disk was last wiped
        self.replaced = {}  # for each label's record, those that its box held when it was made
        self.rooms_own = set()
        self.exports = []

    def step(self):
        box = self.dice.choice(self.boxes)
        self.clocks[box] += 1e9
        self.now = int(self.clocks[box])
        events = [self.label] * 6 + [self.call] * 6 + [self.change_setting] * 3
        events += [self.wipe, self.harm_store, self.set_clock, self.export, self.import_, self.import_]
        self.dice.choice(events)(box)
        for each in self.boxes:
            held = each.records()
            assert held >= self.on_disk[each], "a box lost a record"
            self.on_disk[each] = held

    def label(self, box):
        song, field = self.dice.choice(SONGS), self.dice.choice(list(VALUES))
        value = self.dice.choice([*VALUES[field], None])
        before = box.records()
        box.label(song, **{field: value})
        assert value_of(box, song, field) == value
        for record in box.records() - before:
            self.replaced[record] = {old for old in before if old.key == record.key}

    def change_setting(self, box):
        words = set(box.settings.never_dance) ^ {self.dice.choice(WORDS)}
        before = box.records()
        box.change(never_dance=sorted(words), dancers=self.dice.randint(1, 7))
        assert set(box.settings.never_dance) == words
        if box.room:
            self.rooms_own |= box.records() - before

    def call(self, box):
        def ask(offer):
            if self.dice.random() < 0.15:
                raise LostConnection
            reply = self.hub.answer(offer)
            if self.dice.random() < 0.15:
                raise LostConnection
            return reply

        if box.room:
            with suppress(LostConnection):
                exchange(box.store, ask)

    def wipe(self, box):
        box.wipe()
        self.on_disk[box] = set()

    def harm_store(self, box):
        if box.store.path.exists():
            box.store.path.write_bytes(self.dice.choice([b"", b"damaged" * 999]))

    def set_clock(self, box):
        self.clocks[box] = self.dice.choice([0, 1e18, 1.8e18, 4e18])

    def export(self, _):
        if self.hub.store.exists():
            self.exports.append(self.folder / f"{len(self.exports)}.banwu")
            export_bundle(self.exports[-1], self.hub.live)

    def import_(self, box):
        if self.exports:
            import_bundle(self.dice.choice(self.exports), box.live)


def value_of(box, song, field):
    decided = decided_for(box.store, song)
    return (decided.take or None) if field == "take" else getattr(decided.labels, field)


@pytest.mark.parametrize("seed", range(8))
def test_a_venue_converges_and_loses_no_decision_that_reached_a_surviving_disk(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("banwu.box.decisions.table.PAGE_RECORDS", 3)  # so that calls are cut off half way
    venue = Venue(tmp_path, random.Random(seed), monkeypatch)
    for _ in range(STEPS):
        venue.step()
    survivors = set().union(*venue.on_disk.values())
    labels = {record for record in survivors if record.kind == SONG}
    for room in venue.rooms * 2:
        room.call(venue.hub)

    assert [room.call(venue.hub) for room in venue.rooms] == [0, 0, 0]
    for box in venue.boxes:
        assert box.records() >= survivors - venue.rooms_own
    assert venue.hub.records() <= (survivors - venue.rooms_own) | venue.on_disk[venue.hub]
    for key in {record.key for record in labels}:
        candidates = {record for record in labels if record.key == key}
        never_replaced = candidates - set().union(*(venue.replaced[record] for record in candidates))
        (value,) = {value_of(box, *key) for box in venue.boxes}
        assert value in {record.content for record in never_replaced}

    # Whatever the rooms chose for themselves, the hub's next word reaches all that follow it again.
    dancers = venue.hub.change(dancers=venue.hub.settings.dancers % 7 + 1).dancers
    for room in venue.rooms:
        room.live.follow_venue(["dancers"])
        room.call(venue.hub)
        assert room.settings.dancers == dancers
    newcomer = StateFolder(tmp_path / "new room", room=True)
    newcomer.call(venue.hub)
    assert set(newcomer.settings.never_dance) == set(venue.hub.settings.never_dance)
