"""Looking through a whole library for what is heard: landmarks suggest places, and the songs' traces try them."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from banwu.music.prints.excerpt import Excerpt, Found
from banwu.music.prints.index import Effort, Lead
from banwu.music.prints.landmarks import (
    LONGEST_STEP,
    PEAK_FRAMES,
    RIVAL_SECONDS,
    Triples,
    find_onsets,
    form_triples,
    three_in_a_row,
)
from banwu.music.prints.library import PrintLibrary
from banwu.music.prints.notes import FPS
from banwu.music.prints.songprint import Print

HEARD_RANK = 8  # onsets under this rank form triples: over twice as many as a song's own
ONSET_DELAY = (PEAK_FRAMES + 2) / FPS  # seconds until an onset is known to be one
VOTING_SECONDS = 4.0  # for which a vote counts
LEADS = 24  # that one look tries
LEAD_REACH = 0.6  # seconds either side of a lead
HOPELESS = 0.1  # likeness under which a lead is passed over by the next looks, in favour of lesser ones
LOOKS_PASSED_OVER = 3
# A song that is known is nearly always found in its first seconds, so those get most of the work.
EAGER_EFFORT, PATIENT_EFFORT = Effort(600_000, 500_000), Effort(100_000, 400_000)
EAGER_FOR = 20.0  # seconds after a gap in the sound, or after the last song was lost
PATIENT_INTERVAL = 0.9  # seconds between looks after that
GAP_FRAMES = 4  # that are all quiet; the gap between two songs is longer
GAP_DROP = 0.03  # amplitude of a gap, against the loudest of the last few seconds
# Talk is full of gaps, and may go on all evening.
MOST_SAVED = 100.0  # seconds of eager search
SAVING_RATE = 0.25  # seconds of it that are saved in a second


class LibrarySearch:
    def __init__(self, library: PrintLibrary) -> None:
        self._library = library
        self._votes: deque[tuple[float, np.ndarray]] = deque()  # with the time at which they were cast
        self._hopeless: deque[set[tuple[str, int]]] = deque(maxlen=LOOKS_PASSED_OVER)  # songs and keys
        self._looked_at = 0.0  # on the listener's clock
        self._eager_until = EAGER_FOR
        self._saved = MOST_SAVED

    def note_gaps(self, loudness: np.ndarray, now: float) -> None:
        """`loudness` is the amplitude [frames at FPS] up to now. A song may start after any gap in it."""
        latest = sliding_window_view(loudness[-FPS:], GAP_FRAMES).max(axis=1)
        if latest.min() < GAP_DROP * loudness.max() or now - self._looked_at > VOTING_SECONDS:
            self._eager_until = now + EAGER_FOR

    def look(self, excerpt: Excerpt, notes: np.ndarray) -> list[tuple[Found, Print]]:
        """The best place near each lead. `notes` is the contrast [frames at FPS, BANDS] up to the excerpt's end."""
        if not self._is_eager(excerpt.end) and excerpt.end - self._looked_at < PATIENT_INTERVAL:
            return []
        leads = self._leads(notes, excerpt.end)
        prints = self._library.prints_of({lead.song for lead in leads})
        found = []
        for song, key, offset in leads:
            earliest, latest = excerpt.end + offset - LEAD_REACH, excerpt.end + offset + LEAD_REACH
            for track, trace in enumerate(prints[song].traces if song in prints else ()):
                found.append((excerpt.search(song, track, trace, key, earliest, latest), prints[song]))
        hopeful = {(each.alignment.song, each.alignment.key) for each, _ in found if each.likeness > HOPELESS}
        self._hopeless.append({(lead.song, lead.key) for lead in leads} - hopeful)
        return found

    def _is_eager(self, now: float) -> bool:
        return now < self._eager_until and self._saved > 0

    def _leads(self, notes: np.ndarray, now: float) -> list[Lead]:
        index, elapsed = self._library.index(), now - self._looked_at
        seconds = min(elapsed, VOTING_SECONDS / 2)
        self._saved = min(self._saved + SAVING_RATE * elapsed, MOST_SAVED)
        effort = PATIENT_EFFORT
        if self._is_eager(now):
            effort = EAGER_EFFORT
            self._saved -= seconds
        self._looked_at = now
        self._votes.append((now, index.votes(_latest_triples(notes, now, seconds), effort, seconds)))
        while self._votes[0][0] < now - VOTING_SECONDS + seconds / 2:
            self._votes.popleft()
        passed_over = set().union(*self._hopeless)
        leads = index.leads([votes for _, votes in self._votes], LEADS + len(passed_over))
        return [lead for lead in leads if (lead.song, lead.key) not in passed_over][:LEADS]


def _latest_triples(notes: np.ndarray, now: float, seconds: float) -> Triples:
    """Those that have become known in the last so many seconds."""
    frames = round((ONSET_DELAY + seconds + 2 * LONGEST_STEP + RIVAL_SECONDS) * FPS)
    onsets = find_onsets(notes[-frames:])
    onsets = onsets._replace(time=onsets.time + now - (frames - 1) / FPS)
    known = (onsets.rank < HEARD_RANK) & (onsets.time <= now - ONSET_DELAY)
    onsets = onsets.where(known)
    return form_triples(onsets, three_in_a_row(onsets, ending_after=now - ONSET_DELAY - seconds))
