"""Looking through a whole library for what is heard: landmarks suggest places, and the songs' traces try them."""

from collections import deque

import numpy as np

from banwu.music.prints.excerpt import Excerpt, Found
from banwu.music.prints.index import Lead
from banwu.music.prints.landmarks import LONGEST_STEP, PEAK_FRAMES, RIVAL_SECONDS, Triples, find_onsets, form_triples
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
# Work that is saved while a song is followed, or nothing sounds, is spent when the next one starts.
BURST = 3  # times the usual work
MOST_SAVED = 100.0  # seconds of usual work
SAVING_RATE = 0.5  # seconds of usual work that are saved in a second without a look


class LibrarySearch:
    def __init__(self, library: PrintLibrary) -> None:
        self._library = library
        self._votes: deque[tuple[float, np.ndarray]] = deque()  # with the time at which they were cast
        self._hopeless: deque[set[tuple[str, int]]] = deque(maxlen=LOOKS_PASSED_OVER)  # songs and keys
        self._looked_at = 0.0  # on the listener's clock
        self._saved = MOST_SAVED

    def look(self, excerpt: Excerpt, notes: np.ndarray) -> list[tuple[Found, Print]]:
        """The best place near each lead. `notes` is the contrast [frames at FPS, BANDS] up to the excerpt's end."""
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

    def _leads(self, notes: np.ndarray, now: float) -> list[Lead]:
        index, elapsed = self._library.index(), now - self._looked_at
        seconds = min(elapsed, VOTING_SECONDS / 2)
        self._saved = min(self._saved + SAVING_RATE * (elapsed - seconds), MOST_SAVED)
        extra = min((BURST - 1) * seconds, self._saved)
        self._saved -= extra
        self._looked_at = now
        self._votes.append((now, index.votes(_latest_triples(notes, now, seconds), seconds + extra)))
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
    return form_triples(onsets.where(known), ending_after=now - ONSET_DELAY - seconds)
