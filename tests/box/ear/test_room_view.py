from itertools import count, pairwise, permutations

import numpy as np

import banwu
from banwu.box.ear.room_view import RoomView
from banwu.choreo.brief import Brief
from banwu.ear.listener import Listener
from banwu.library.starter import starter_moves
from banwu.music.prints.finder import Place
from banwu.music.synth.instruments import RATE
from tests.judging import as_judged, judge
from tests.songs import song_samples, write_audio

# Each part's seconds, and where it starts in the song. The finder takes a second to notice a pause.
PARTS = [
    ("silence", 2, 0),
    ("unknown", 7, 0),
    ("known", 7, 7),
    ("known", 4, 23.3),
    ("unknown", 6, 27.3),
    ("silence", 3, 0),
    ("known", 4, 10.1),
    ("paused", 1, 14.1),
    ("silence", 2, 0),
]


def test_the_dance_passes_the_judges_body_checks_across_every_change_of_mode(shared, tmp_path):
    song = song_samples(seconds=34)
    planned = banwu.choreograph(banwu.analyze(write_audio(tmp_path / "song.wav", song)))
    sounds, places = [], []
    for kind, seconds, start in PARTS:
        sound = song[round(start * RATE) :][: seconds * RATE]
        sounds.append(np.zeros_like(sound) if kind in ("silence", "paused") else sound)
        positions = start + np.arange(1, 10 * seconds + 1) / 10
        is_named = kind in ("known", "paused")
        places += [Place("song", float(position), 1.0) if is_named else None for position in positions]
    evening, steps = np.concatenate(sounds), count()

    listener = Listener(lambda _: places[next(steps)], lambda _: None, starter_moves, Brief())
    moments = listener.feed((evening.T / 32768).astype(np.float32), RATE)
    view = RoomView(1, lambda _: planned)
    for moment in moments:
        view.follow(moment)

    changes = {(before.mode, now.mode) for before, now in pairwise(moments)}
    assert changes >= set(permutations(("idle", "live", "known"), 2))
    seen = as_judged(view.dance(), banwu.analyze(write_audio(tmp_path / "evening.wav", evening)))
    figures = [(check, check.figure(seen)) for check in judge().CHECKS if check.group == "body"]
    assert len(figures) > 10
    assert {c.measure.__name__: figure for c, figure in figures if not c.low <= figure <= c.high} == {}
