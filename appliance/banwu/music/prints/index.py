"""All songs' landmarks in memory, at four bytes each, and the votes that they give to what is heard."""

import mmap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from banwu.music.prints.clusters import BAND_BITS, FRAME_BITS, MOST_LANDMARKS, OPENING_SECONDS
from banwu.music.prints.landmarks import NAMES, Triples, named_triples, spread
from banwu.music.prints.notes import FPS, WIDEST_KEY

SLOWEST, FASTEST = 0.85, 1.15  # times a song's own tempo
KEYS = 2 * WIDEST_KEY + 1
# An entry is a song's number within its shard, a frame and a band.
SONG_BITS = 32 - FRAME_BITS - BAND_BITS
SHARD_SONGS = 1 << SONG_BITS
# A vote is a song's number and a key, the frame of the song at which the listener's clock began, and a weight.
OFFSET_BITS, WEIGHT_BITS = 32, 4
AGREEMENT = 9  # frames within which votes agree; at an unknown tempo, those of a few seconds drift so far apart
FEWEST_VOTES = 3
# Openings are indexed apart, since songs start from the top, and their first seconds deserve the most work.
OPENING_FRAMES = OPENING_SECONDS * FPS  # after a song's first landmark
BASE_WEIGHT = 5.5  # of a vote, to which the bits of its landmark's rarity are added
FAINTNESS_COST = 0.5  # weight that a vote loses for each step of faintness


class Effort(NamedTuple):
    """How many entries may be read for a second of sound, in a library of any size."""

    in_openings: int
    later: int


WHOLE_SONG_EFFORT = Effort(250_000, 200_000)  # for all of a song's own landmarks


class Lead(NamedTuple):
    """A place that is worth trying."""

    song: str
    key: int  # semitones by which the sound is above the song
    offset: float  # seconds: the song's time less the listener's, in the middle of the stretch that voted


class _Shard:
    """The entries of some songs, first of their openings and then of the rest, in order of name."""

    def __init__(self) -> None:
        self.starts = np.zeros(2 * NAMES + 1, np.int32)
        # Mapped room that is never written costs no memory, and an array that grew would leave holes in the heap.
        room = mmap.mmap(-1, 4 * SHARD_SONGS * MOST_LANDMARKS, flags=mmap.MAP_PRIVATE)
        self.entries = np.frombuffer(room, np.uint32)

    def add(self, first_song: int, songs: Sequence[np.ndarray]) -> None:
        numbers = np.repeat(first_song + np.arange(len(songs)), [len(landmarks) for landmarks in songs])
        names, frames, bands = (np.concatenate([song[field] for song in songs]) for field in ("name", "frame", "band"))
        is_later = np.concatenate([song["frame"] > _end_of_opening(song) for song in songs])
        names = names + NAMES * is_later
        entries = (numbers << FRAME_BITS | frames) << BAND_BITS | bands
        ordered = np.sort(names.astype(np.int64) << 32 | entries)
        merged = np.insert(self.entries[: self.starts[-1]], self.starts[ordered >> 32], ordered.astype(np.uint32))
        self.entries[: len(merged)] = merged
        self.starts[1:] += np.cumsum(np.bincount(names, minlength=2 * NAMES))


def _end_of_opening(landmarks: np.ndarray) -> int:
    return int(landmarks["frame"].min()) + OPENING_FRAMES if len(landmarks) else 0


def _without_loners(ballots: Sequence[np.ndarray]) -> np.ndarray:
    """The votes in order, less the great majority that are far from any others, and would only cost memory."""
    votes = np.concatenate(ballots)
    votes.sort(kind="stable")  # it merges the ballots, which are each in order
    kept = np.zeros(len(votes), bool)
    kept[_group_starts(votes >> WEIGHT_BITS)[:, None] + np.arange(FEWEST_VOTES)] = True
    return votes[kept]


def _group_starts(places: np.ndarray) -> np.ndarray:
    """The indices, among places in order, from which enough of them agree."""
    return np.flatnonzero(places[FEWEST_VOTES - 1 :] - places[: 1 - FEWEST_VOTES] <= AGREEMENT)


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

    def songs_like(self, landmarks: np.ndarray, most: int, any_key: bool = False) -> list[str]:
        """The songs that share the most with a song's own landmarks, in its own key unless `any_key`."""
        triples = named_triples(landmarks["name"], landmarks["frame"] / FPS, landmarks["band"] + WIDEST_KEY)
        ballot = self.votes(triples, WHOLE_SONG_EFFORT, seconds=1)
        return [lead.song for lead in self.leads([ballot], most) if any_key or lead.key == 0]

    def votes(self, heard: Triples, effort: Effort, seconds: float) -> np.ndarray:
        """A ballot for `leads`, from so many seconds of sound. Bands count from the lowest that is heard."""
        parts = [self._votes(heard, part * NAMES, entries * seconds) for part, entries in enumerate(effort)]
        return np.sort(np.concatenate(parts))

    def _votes(self, heard: Triples, first_name: int, most_entries: float) -> np.ndarray:
        """The clearest triples are the likeliest to be the song's own, so they are looked up first."""
        slow, fast = first_name + heard.names(SLOWEST), first_name + heard.names(FASTEST)
        spans = [(shard.starts[slow], shard.starts[fast + 1]) for shard in self._shards]
        totals = sum((end - start for start, end in spans), np.zeros(len(slow), np.int64))
        clearest = np.lexsort((totals, heard.faintness))
        chosen = clearest[np.cumsum(totals[clearest]) <= most_entries]
        rarity = np.log2((len(self._songs) + 1) / (totals[chosen] + 1))
        weights = BASE_WEIGHT - FAINTNESS_COST * heard.faintness[chosen] + rarity
        weights = np.clip(np.rint(weights), 1, (1 << WEIGHT_BITS) - 1).astype(np.int64)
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

    def leads(self, ballots: Sequence[np.ndarray], most: int) -> list[Lead]:
        """The places on which the most weight of these votes agrees, best first, and one for each song and key."""
        # One shard's songs are counted at a time, which needs a fraction of the memory.
        shard_starts = np.arange(1, len(self._shards)) * SHARD_SONGS * KEYS << OFFSET_BITS + WEIGHT_BITS
        by_shard = [np.split(ballot, np.searchsorted(ballot, shard_starts)) for ballot in ballots]
        votes = np.concatenate([_without_loners(shares) for shares in zip(*by_shard, strict=True)])
        places = votes >> WEIGHT_BITS
        firsts = _group_starts(places)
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
