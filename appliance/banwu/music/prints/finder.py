"""Recognising a song by ear, and keeping its place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.excerpt import FINE_FPS, LONGEST_ROWS, PHASES, SEARCH_ROWS, Alignment, Excerpt, Fit, Found
from banwu.music.prints.index import KEYS, SLOWEST
from banwu.music.prints.library import PrintLibrary
from banwu.music.prints.library_search import LibrarySearch
from banwu.music.prints.notes import BANDS, FPS, SETTLING, WIDEST_KEY, Semitones, contrast
from banwu.music.prints.songprint import AUDIBLE, ROW_FPS, Print, signs

STEP = SAMPLE_RATE // 4  # samples between two looks at the sound
KEPT_FRAMES = (round(LONGEST_ROWS / ROW_FPS / SLOWEST * FPS) + SETTLING) * PHASES

# Searching the library.
WORTH_REFINING = 3  # of the places that a step has tried
SECOND_THOUGHTS = 4.0  # seconds for which the search goes on after a song is named, since songs share samples


class Chance(NamedTuple):
    """A likeness over s seconds is beyond chance above floor + spread / sqrt(s)."""

    floor: float
    spread: float
    rows: int = LONGEST_ROWS  # the most that may count


SHORTEST_PROOF = 1.5  # seconds
CHANCE_ANYWHERE = Chance(0.10, 0.29)  # also elsewhere in the last song, whose drums the next one may share
CHANCE_NEARBY = Chance(0.08, 0.23)  # near the place where the last song would be now, or where it was paused
SHARED_AHEAD = 20 * ROW_FPS  # rows; two songs that both fit, and part within these, only share a jingle or a sample
SAME_AHEAD = 0.25  # likeness of their traces over those rows, above which either song will do

# Keeping the place.
RECENT_ROWS = ROW_FPS
STILL_THERE = 0.12  # likeness over the recent rows; chance seldom gives it at one given place
SHARE_KEPT = 0.4  # of its likeness of late, which a song keeps too; clean sound is thus let go sooner
BACK_AGAIN = 0.2  # likeness over the recent rows and twice as many, to take up a place
GRACE = 0.6  # seconds for which a song is still named after it was last heard
DROWNED_GRACE = 2.5  # seconds likewise, for a song that is drowned at times, or it would come and go
DROWNED_FOR = 15.0  # seconds for which a song counts as drowned, after it was given up and yet had played on
DOUBTFUL = 0.2  # likeness over the recent rows under which a better place is looked for at once
BETTER = 0.05  # likeness by which another place must win, so that a repeated chorus does not make the place jump
ROUTINE_STEPS = 8  # between looks for a better place when nothing is in doubt
TEMPO_CHANGE_ROWS = 2 * ROW_FPS  # over which a change of tempo shows
NEARBY = 0.5  # seconds by which a change of key, tempo or track may have moved the place
LONGEST_COAST = 20.0  # seconds for which a song that cannot be heard is taken to go on
PAUSE_DOUBT = 1.0  # seconds by which a song may seem to have been heard into a pause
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
    drowned_at: float = -np.inf

    @property
    def trace(self) -> np.ndarray:
        return self.printed.traces[self.alignment.track]

    def correct(self, excerpt: Excerpt) -> None:
        """Over a long stretch, which is the more exact, unless a short one shows that the tempo has changed."""
        rows = min(round((excerpt.end - self.fits_since) * ROW_FPS), LONGEST_ROWS)
        steady = excerpt.refine(self.alignment, self.trace, rows)
        changed = excerpt.refine(self.alignment, self.trace, TEMPO_CHANGE_ROWS)
        likeness = [excerpt.fit(each, self.trace).over(TEMPO_CHANGE_ROWS) for each in (steady, changed)]
        self.alignment = steady
        if likeness[1] > likeness[0] + BETTER:
            self.alignment, self.fits_since = changed, excerpt.end - TEMPO_CHANGE_ROWS / ROW_FPS

    def is_named(self, now: float) -> bool:
        return now - self.heard_at < (DROWNED_GRACE if now - self.drowned_at < DROWNED_FOR else GRACE)

    def is_near(self, other: Alignment) -> bool:
        """Whether that is this song, played on or played again from a pause."""
        played_on = self.alignment.position_at(other.time)
        paused = self.alignment.position_at(self.heard_at)
        is_resumed = -PAUSE_DOUBT < other.position - paused < LONGEST_ROWS / ROW_FPS
        return other.song == self.alignment.song and (is_resumed or abs(other.position - played_on) < NEARBY)


class _Claim(NamedTuple):
    alignment: Alignment
    printed: Print
    proof: float  # by how much its likeness exceeds what chance could give
    seconds: float  # over which it does so the most

    def ahead(self, lag: int) -> np.ndarray:
        """The second half of the SHARED_AHEAD rows that are to come."""
        end = round(self.alignment.position * ROW_FPS) + lag + SHARED_AHEAD
        return signs(self.printed.traces[self.alignment.track], end - SHARED_AHEAD // 2, end)


class SongFinder:
    """It keeps a few seconds of semitone levels, and no sound."""

    def __init__(self, library: PrintLibrary, look_first: Callable[[Excerpt], None] = lambda _: None) -> None:
        """`look_first` is shown each excerpt before the finder searches."""
        self._look_first = look_first
        self._library_search = LibrarySearch(library)
        self._semitones = Semitones(FINE_FPS)
        self._amplitudes = np.zeros((KEPT_FRAMES, BANDS), np.float32)
        self._samples = 0
        self._frames = 0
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
        self._look_first(excerpt)
        fit = self._keep_place(excerpt, self._followed) if self._followed else None
        if self._followed and excerpt.end - self._followed.heard_at > LONGEST_PAUSE:
            self._followed = None
        loudness = self._amplitudes[PHASES - 1 :: PHASES].mean(axis=1)
        self._library_search.note_gaps(loudness, excerpt.end)
        if loudness[-FPS:].mean() < AUDIBLE:
            return
        rivals = self._search_song(excerpt, self._followed, fit) if self._followed else []
        is_settled = self._followed and self._is_heard and excerpt.end - self._followed.named_at > SECOND_THOUGHTS
        if not is_settled and self._samples // STEP % 2:  # by turns with the search of the song
            rivals += self._library_search.look(excerpt, notes[PHASES - 1 :: PHASES])
        self._take_best(excerpt, rivals, fit if self._is_heard else None)

    def _keep_place(self, excerpt: Excerpt, followed: _Followed) -> Fit | None:
        """Check that the song is still where it should be, and correct the place a little."""
        was_heard, self._is_heard = self._is_heard, False
        is_over = followed.alignment.position_at(excerpt.end) > followed.printed.duration
        if is_over or excerpt.end - followed.heard_at > LONGEST_COAST:
            return None
        fit = excerpt.fit(followed.alignment, followed.trace)
        song_rests = fit.seconds[RECENT_ROWS - 1] < RECENT_ROWS / ROW_FPS / 2
        still_fits = fit.over(RECENT_ROWS) > max(STILL_THERE, SHARE_KEPT * fit.over(LONGEST_ROWS))
        if song_rests and was_heard:
            followed.heard_at = excerpt.end
        elif (was_heard and still_fits) or _fits_now(fit):
            followed.heard_at = excerpt.end
            followed.correct(excerpt)
            if not was_heard:
                followed.drowned_at = excerpt.end
        self._is_heard = followed.is_named(excerpt.end)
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

    def _take_best(self, excerpt: Excerpt, rivals: list[tuple[Found, Print]], held: Fit | None) -> None:
        """Follow the rival with the strongest proof, if any is beyond chance and fits better than the place held."""
        last = self._followed
        last_song = last.alignment.song if last else None
        claims: list[_Claim] = []
        for found, printed in sorted(rivals, key=lambda rival: -rival[0].likeness)[:WORTH_REFINING]:
            if found.likeness > STILL_THERE:
                chance = _chance(excerpt, found.alignment, last, is_held=held is not None)
                claims += _claims(excerpt, found.alignment, printed, chance, held)
        if not claims:
            return
        best = max(claims, key=lambda claim: claim.proof)
        if any(best.proof - claim.proof < BETTER and _part_soon(best, claim) for claim in claims):
            return
        named_at = last.named_at if last and best.alignment.song == last_song else excerpt.end
        self._followed = _Followed(best.alignment, best.printed, named_at, excerpt.end - best.seconds, excerpt.end)
        self._is_heard = True


def _chance(excerpt: Excerpt, alignment: Alignment, last: _Followed | None, is_held: bool) -> Chance:
    if not last or alignment.song != last.alignment.song:
        return CHANCE_ANYWHERE
    chance = CHANCE_NEARBY if last.is_near(alignment) else CHANCE_ANYWHERE
    if is_held:
        return chance
    # What was heard before a song was lost does not prove that it is back.
    return chance._replace(rows=round((excerpt.end - last.heard_at) * ROW_FPS) + RECENT_ROWS // 2)


def _claims(
    excerpt: Excerpt, alignment: Alignment, printed: Print, chance: Chance, held: Fit | None
) -> Iterator[_Claim]:
    """Refine a place over a short stretch and then over a long one, and give those results that can be believed."""
    trace = printed.traces[alignment.track]
    for rows in (SEARCH_ROWS, 2 * SEARCH_ROWS):
        alignment = excerpt.refine(alignment, trace, rows)
        fit = excerpt.fit(alignment, trace)
        proof = fit.likeness - chance.floor - chance.spread / np.sqrt(np.maximum(fit.seconds, SHORTEST_PROOF))
        proof[fit.seconds < SHORTEST_PROOF] = 0
        proof[chance.rows :] = 0
        if held:
            proof[fit.likeness < held.likeness + BETTER] = 0
        beats_held = not held or fit.over(SEARCH_ROWS) > held.over(SEARCH_ROWS) + BETTER
        if beats_held and proof.max() > 0 and _fits_now(fit):
            yield _Claim(alignment, printed, float(proof.max()), float(proof.argmax() + 1) / ROW_FPS)


def _fits_now(fit: Fit) -> bool:
    """A long stretch may still fit a song that has just been skipped."""
    needed = max(BACK_AGAIN, SHARE_KEPT * fit.over(LONGEST_ROWS))
    return min(fit.over(RECENT_ROWS), fit.over(2 * RECENT_ROWS)) > needed


def _part_soon(first: _Claim, second: _Claim) -> bool:
    """Whether they name two songs that go on differently."""
    if first.alignment.song == second.alignment.song:
        return False
    ours, theirs = first.ahead(0), np.stack([second.ahead(lag) for lag in (-1, 0, 1)])
    shift = first.alignment.key - second.alignment.key
    likeness = (np.roll(ours, shift, axis=1) * theirs).mean(axis=(1, 2)).max()
    return bool(likeness < SAME_AHEAD)
