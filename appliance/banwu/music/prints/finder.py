"""Recognising a song by ear, and keeping its place."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.excerpt import FINE_FPS, LONGEST_ROWS, PHASES, SEARCH_ROWS, Alignment, Excerpt, Fit, Found
from banwu.music.prints.index import KEYS, SLOWEST
from banwu.music.prints.landmarks import LONGEST_STEP, PEAK_FRAMES, RIVAL_SECONDS, find_onsets, form_triples
from banwu.music.prints.library import PrintLibrary
from banwu.music.prints.notes import BANDS, FPS, SETTLING, SILENCE, WIDEST_KEY, Semitones, contrast
from banwu.music.prints.songprint import ROW_FPS, Print

STEP = SAMPLE_RATE // 4  # samples between two looks at the sound
KEPT_FRAMES = (round(LONGEST_ROWS / ROW_FPS / SLOWEST * FPS) + SETTLING) * PHASES

# Searching the library.
HEARD_RANK = 28  # onsets a second that form triples: about three times a song's own
ONSET_DELAY = (PEAK_FRAMES + 2) / FPS  # seconds until an onset is known to be one
VOTING_STEPS = 16  # for which a vote counts
MOST_ENTRIES = 120_000  # of the index that one step reads, which bounds its cost in a library of any size
LEADS = 24  # that one step tries
LEAD_REACH = 0.6  # seconds either side of a lead
WORTH_REFINING = 3  # of the places that a step has tried
SECOND_THOUGHTS = 4.0  # seconds for which the search goes on after a song is named, since songs share samples

# A likeness over s seconds is beyond chance above floor + spread / sqrt(s).
SHORTEST_PROOF = 1.5  # seconds
CHANCE_IN_LIBRARY = (0.17, 0.40)
CHANCE_IN_SONG = (0.12, 0.30)

# Keeping the place.
RECENT_ROWS = 12
STILL_THERE = 0.12  # likeness over the recent rows; chance seldom gives it at one given place
DOUBTFUL = 0.25  # likeness over the recent rows under which a better place is looked for at every step
BETTER = 0.06  # likeness by which another place must win, so that a repeated chorus does not make the place jump
ROUTINE_STEPS = 8  # between looks for a better place when nothing is in doubt
STEADY_ROWS = 6 * ROW_FPS  # over which place and rate are refined
NEARBY = 0.5  # seconds by which a change of key, tempo or track may have moved the place
LONGEST_COAST = 20.0  # seconds for which a song that cannot be heard is taken to go on
LONGEST_PAUSE = 600.0  # seconds for which all of the last song is still searched
WIDEST_SEARCH = 300.0  # seconds of a song that one step searches


class Place(NamedTuple):
    song: str
    position: float  # seconds into the song
    rate: float  # seconds of the song in a second of sound


@dataclass
class _Followed:
    alignment: Alignment
    printed: Print
    named_at: float  # on the listener's clock, as are the others
    fits_since: float
    heard_at: float

    @property
    def trace(self) -> np.ndarray:
        return self.printed.traces[self.alignment.track]


class SongFinder:
    """It keeps a few seconds of semitone levels, and no sound."""

    def __init__(self, library: PrintLibrary) -> None:
        self._library = library
        self._semitones = Semitones(FINE_FPS)
        self._amplitudes = np.zeros((KEPT_FRAMES, BANDS), np.float32)
        self._samples = 0
        self._frames = 0
        self._votes: deque[np.ndarray] = deque(maxlen=VOTING_STEPS)
        self._voted_until = 0.0
        self._followed: _Followed | None = None
        self._is_heard = False

    def feed(self, samples: np.ndarray) -> Place | None:
        """Where the end of these mono samples at SAMPLE_RATE is, or None if that is not known."""
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
        while len(samples):
            room = STEP - self._samples % STEP
            piece, samples = samples[:room], samples[room:]
            frames = self._semitones.feed(piece)
            self._amplitudes = np.concatenate([self._amplitudes[len(frames) :], frames])
            self._samples += len(piece)
            self._frames += len(frames)
            if len(piece) == room:
                self._step()
        if not (self._followed and self._is_heard):
            return None
        alignment = self._followed.alignment
        return Place(alignment.song, alignment.position_at(self._samples / SAMPLE_RATE), alignment.rate)

    def _step(self) -> None:
        notes = contrast(self._amplitudes.reshape(-1, PHASES, BANDS)).reshape(-1, BANDS)
        excerpt = Excerpt(notes, end=(self._frames - 1) / FINE_FPS)
        if self._followed and excerpt.end - self._followed.heard_at > LONGEST_PAUSE:
            self._followed = None
        fit = self._keep_place(excerpt, self._followed) if self._followed else None
        is_silent = self._amplitudes[-FINE_FPS:].max() < SILENCE
        if is_silent:
            return
        rivals = self._search_song(excerpt, self._followed, fit) if self._followed else []
        if not (self._followed and self._is_heard) or excerpt.end - self._followed.named_at < SECOND_THOUGHTS:
            rivals += self._search_library(excerpt, notes)
        else:
            self._votes.clear()
        self._take_best(excerpt, rivals, fit if self._is_heard else None)

    def _keep_place(self, excerpt: Excerpt, followed: _Followed) -> Fit | None:
        """Check that the song is still where it should be, and correct the place a little."""
        self._is_heard = False
        is_over = followed.alignment.position_at(excerpt.end) > followed.printed.duration
        if is_over or excerpt.end - followed.heard_at > LONGEST_COAST:
            return None
        fit = excerpt.fit(followed.alignment, followed.trace)
        if fit.seconds[RECENT_ROWS - 1] < RECENT_ROWS / ROW_FPS / 2:  # the song itself rests, which proves nothing
            self._is_heard = excerpt.end - followed.heard_at < 2 * STEP / SAMPLE_RATE
        elif fit.over(RECENT_ROWS) > DOUBTFUL or min(fit.over(RECENT_ROWS), fit.over(SEARCH_ROWS)) > STILL_THERE:
            self._is_heard = True
            rows = min(round((excerpt.end - followed.fits_since) * ROW_FPS), STEADY_ROWS)
            followed.alignment = excerpt.refine(followed.alignment, followed.trace, rows)
        if self._is_heard:
            followed.heard_at = excerpt.end
        return fit

    def _search_song(self, excerpt: Excerpt, followed: _Followed, fit: Fit | None) -> list[tuple[Found, Print]]:
        """Other places in the same song: after a seek or a pause, or a change of key, tempo or track."""
        step = self._samples // STEP
        in_doubt = fit is not None and fit.over(RECENT_ROWS) < DOUBTFUL
        if step % (2 if in_doubt else ROUTINE_STEPS):
            return []
        song, key, printed = followed.alignment.song, followed.alignment.key, followed.printed
        # A paused song goes on from where it was last heard.
        expected = followed.alignment.position_at(excerpt.end if fit else followed.heard_at)
        earliest = max(expected - WIDEST_SEARCH / 2, 0)
        if printed.duration <= WIDEST_SEARCH:
            earliest = 0
        latest = min(earliest + WIDEST_SEARCH, printed.duration)
        found = []
        for track, trace in enumerate(printed.traces):
            found.append(excerpt.search(song, track, trace, key, earliest, latest))
            if fit:
                keys = range(-WIDEST_KEY, WIDEST_KEY + 1)
                found += [excerpt.search(song, track, trace, k, expected - NEARBY, expected + NEARBY) for k in keys]
            if not self._is_heard:  # the whole song is searched in one other key at a time
                found.append(excerpt.search(song, track, trace, step // 2 % KEYS - WIDEST_KEY, earliest, latest))
        return [(each, printed) for each in found]

    def _search_library(self, excerpt: Excerpt, notes: np.ndarray) -> list[tuple[Found, Print]]:
        index = self._library.index()
        voting_seconds = VOTING_STEPS * STEP / SAMPLE_RATE
        since, until = max(self._voted_until, excerpt.end - voting_seconds), excerpt.end - ONSET_DELAY
        frames = round((excerpt.end - since + 2 * LONGEST_STEP + RIVAL_SECONDS) * FPS)
        onsets = find_onsets(notes[PHASES - 1 :: PHASES][-frames:])
        onsets = onsets._replace(time=onsets.time + excerpt.end - (frames - 1) / FPS)
        triples = form_triples(onsets.where((onsets.rank < HEARD_RANK) & (onsets.time <= until)), since)
        self._voted_until = until
        self._votes.append(index.votes(triples, MOST_ENTRIES))
        leads = index.leads(np.concatenate(self._votes), LEADS)
        prints = self._library.prints_of({lead.song for lead in leads})
        found = []
        for song, key, offset in leads:
            earliest, latest = excerpt.end + offset - LEAD_REACH, excerpt.end + offset + LEAD_REACH
            for track, trace in enumerate(prints[song].traces if song in prints else ()):
                found.append((excerpt.search(song, track, trace, key, earliest, latest), prints[song]))
        return found

    def _take_best(self, excerpt: Excerpt, rivals: list[tuple[Found, Print]], held: Fit | None) -> None:
        """Follow the rival with the strongest proof, if any is beyond chance and fits better than the place held."""
        strongest, last = 0.0, self._followed
        for found, printed in sorted(rivals, key=lambda rival: -rival[0].likeness)[:WORTH_REFINING]:
            if found.likeness < STILL_THERE:
                break
            trace = printed.traces[found.alignment.track]
            is_same_song = last is not None and last.alignment.song == found.alignment.song
            alignment = excerpt.refine(found.alignment, trace, SEARCH_ROWS)
            for rows in (SEARCH_ROWS, STEADY_ROWS):
                if rows > SEARCH_ROWS:
                    alignment = excerpt.refine(alignment, trace, rows)
                fit = excerpt.fit(alignment, trace)
                proof = _beyond_chance(fit, CHANCE_IN_SONG if is_same_song else CHANCE_IN_LIBRARY)
                if held:
                    proof[fit.likeness < held.likeness + BETTER] = -1
                    if fit.over(SEARCH_ROWS) < held.over(SEARCH_ROWS) + BETTER:
                        continue
                if proof.max() > strongest and fit.over(RECENT_ROWS) > STILL_THERE:
                    strongest = proof.max()
                    named_at = last.named_at if last and is_same_song else excerpt.end
                    fits_since = excerpt.end - (proof.argmax() + 1) / ROW_FPS
                    self._followed = _Followed(alignment, printed, named_at, fits_since, excerpt.end)
                    self._is_heard = True


def _beyond_chance(fit: Fit, chance: tuple[float, float]) -> np.ndarray:
    """By how much the likeness over each number of rows exceeds what chance could give."""
    floor, spread = chance
    proof = fit.likeness - floor - spread / np.sqrt(np.maximum(fit.seconds, SHORTEST_PROOF))
    return np.where(fit.seconds >= SHORTEST_PROOF, proof, -1)
