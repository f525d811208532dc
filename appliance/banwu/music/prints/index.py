"""All songs' landmarks in memory, at four bytes each, and the votes that they give to what is heard."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from banwu.music.prints.landmarks import NAMES, Triples, spread
from banwu.music.prints.notes import FPS, WIDEST_KEY

SLOWEST, FASTEST = 0.85, 1.15  # times a song's own tempo
KEYS = 2 * WIDEST_KEY + 1
# An entry is a song's number within its shard, a frame and a band.
SONG_BITS, FRAME_BITS, BAND_BITS = 12, 14, 6
SHARD_SONGS = 1 << SONG_BITS
# A vote is a song's number and a key, the frame of the song at which the listener's clock began, and a weight.
OFFSET_BITS, WEIGHT_BITS = 32, 4
AGREEMENT = 9  # frames within which votes agree; at an unknown tempo, those of a few seconds drift so far apart
FEWEST_VOTES = 2


class Lead(NamedTuple):
    """A place that is worth trying."""

    song: str
    key: int  # semitones by which the sound is above the song
    offset: float  # seconds: the song's time less the listener's, in the middle of the stretch that voted


class _Shard:
    """The entries of some songs, in order of their landmarks' names."""

    def __init__(self) -> None:
        self.starts = np.zeros(NAMES + 1, np.int32)
        self.entries = np.zeros(0, np.uint32)

    def add(self, first_song: int, songs: Sequence[np.ndarray]) -> None:
        numbers = np.repeat(first_song + np.arange(len(songs)), [len(landmarks) for landmarks in songs])
        names, frames, bands = (np.concatenate([song[field] for song in songs]) for field in ("name", "frame", "band"))
        entries = (numbers << FRAME_BITS | frames) << BAND_BITS | bands
        ordered = np.sort(names.astype(np.int64) << 32 | entries)
        self.entries = np.insert(self.entries, self.starts[ordered >> 32], ordered.astype(np.uint32))
        self.starts[1:] += np.cumsum(np.bincount(names, minlength=NAMES))


class LandmarkIndex:
    def __init__(self) -> None:
        self._songs: list[str] = []
        self._shards: list[_Shard] = []

    def add(self, songs: Sequence[tuple[str, np.ndarray]]) -> None:
        """Take in songs' ids with their landmarks. It is far quicker by the hundred than one at a time."""
        while songs:
            taken = len(self._songs) % SHARD_SONGS
            if not taken:
                self._shards.append(_Shard())
            fitting, songs = songs[: SHARD_SONGS - taken], songs[SHARD_SONGS - taken :]
            self._shards[-1].add(taken, [landmarks for _, landmarks in fitting])
            self._songs += [song for song, _ in fitting]

    def votes(self, heard: Triples, most_entries: int) -> np.ndarray:
        """The votes of triples whose bands count from the lowest that is heard, for `leads` to count.

        Rare landmarks say the most and cost the least, so they are looked up first, until `most_entries` are read.
        """
        slow, fast = heard.names(SLOWEST), heard.names(FASTEST)
        spans = [(shard.starts[slow], shard.starts[fast + 1]) for shard in self._shards]
        totals = sum((end - start for start, end in spans), np.zeros(len(slow), np.int64))
        rarest = np.argsort(totals)
        chosen = rarest[np.cumsum(totals[rarest]) <= most_entries]
        rarity = np.log2((len(self._songs) + 1) / (totals[chosen] + 1))
        weights = np.clip(np.rint(rarity), 1, (1 << WEIGHT_BITS) - 1).astype(np.int64)
        bands = np.rint(heard.band[chosen]).astype(np.int8)
        frames = np.rint(heard.time[chosen] * FPS).astype(np.int64)
        votes = [np.zeros(0, np.int64)]
        for number, (shard, (start, end)) in enumerate(zip(self._shards, spans, strict=True)):
            counts = (end - start)[chosen]
            entries = shard.entries[spread(start[chosen], counts)]
            voter = np.repeat(np.arange(len(chosen)), counts)
            key = bands[voter] - (entries & (1 << BAND_BITS) - 1).astype(np.int8)  # from 0, for the lowest
            possible = np.flatnonzero((key >= 0) & (key < KEYS))
            entries, voter, key = entries[possible].astype(np.int64), voter[possible], key[possible]
            song = number * SHARD_SONGS + (entries >> FRAME_BITS + BAND_BITS)
            offset = (entries >> BAND_BITS & (1 << FRAME_BITS) - 1) - frames[voter] + (1 << OFFSET_BITS - 1)
            votes.append(((song * KEYS + key) << OFFSET_BITS | offset) << WEIGHT_BITS | weights[voter])
        return np.concatenate(votes)

    def leads(self, votes: np.ndarray, most: int) -> list[Lead]:
        """The places on which the most weight agrees, best first, and one for each song and key."""
        votes = np.sort(votes)
        places = votes >> WEIGHT_BITS
        firsts = np.flatnonzero(places[FEWEST_VOTES - 1 :] - places[: 1 - FEWEST_VOTES] <= AGREEMENT)
        ends = np.searchsorted(places, places[firsts] + AGREEMENT, side="right")
        running = np.concatenate([[0], np.cumsum(votes & (1 << WEIGHT_BITS) - 1)])
        found: dict[int, Lead] = {}
        for group in np.argsort(running[firsts] - running[ends]):
            song_and_key, offset = divmod(int(places[(firsts[group] + ends[group]) // 2]), 1 << OFFSET_BITS)
            if song_and_key not in found:
                song, key = divmod(song_and_key, KEYS)
                seconds = (offset - (1 << OFFSET_BITS - 1)) / FPS
                found[song_and_key] = Lead(self._songs[song], key - WIDEST_KEY, seconds)
                if len(found) == most:
                    break
        return list(found.values())
