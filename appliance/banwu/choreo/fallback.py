"""A plain dance on the beat, for a song whose analysis or choreography has failed.

It finds no sections, reads no lyrics, runs no selector and opens no installed pack, since any of those may be what
failed. All the dancers stand in a line and dance a few small starter moves in unison.
"""

import numpy as np
from msgspec.structs import replace

from banwu.choreo.baking.bake import bake_in_pieces, frame_count
from banwu.choreo.brief import Brief
from banwu.choreo.dance import FPS, Dance
from banwu.choreo.groups.formations import mark
from banwu.choreo.long_tracks import tracks_from
from banwu.choreo.plan import Choice, Plan, joined, lay
from banwu.library.move import Move, MoveLibrary
from banwu.library.starter import starter_moves
from banwu.music.hearing.hear import Hearing
from banwu.music.hearing.spectrogram import FPS as HEARING_FPS
from banwu.music.labels import Labels
from banwu.music.pulse.beats import find_beats
from banwu.music.pulse.meter import count_bars
from banwu.terms import BEATS_PER_BAR, STYLES, Meter, Section, Style

SLOWEST, FASTEST = 60.0, 150.0  # counts a minute; outside them the dance is in double or half time
DEFAULT_TEMPO = 100.0  # beats a minute, for a sound too short to have two beats
SOUNDING = -45.0  # dB under the song's level; quieter beats at either end are silence
TRIPLE_DOUBT = 2.0  # log odds by which threes must fit better than fours, since most songs are in four
MOVES = 6  # enough that the dance does not look stuck
MOST_TRAVEL = 0.05  # metres; a move that ends farther from its start would break the line
REASON = "plain dance"


def plain_dance(hearing: Hearing, brief: Brief, labels: Labels) -> Dance:
    """It follows the brief's dancers, styles and banned moves, and the labels' style, tempo, meter and downbeat."""
    beats = _beats(hearing, labels.tempo)
    downbeat_likelihood = hearing.downbeat.take(np.rint(beats * HEARING_FPS).astype(int), mode="clip")
    meter = labels.meter or _meter(downbeat_likelihood)
    bar = BEATS_PER_BAR[meter]
    if labels.downbeat is None:
        positions, _ = count_bars(downbeat_likelihood, bar)
        first_downbeat = int(np.bincount((np.arange(len(beats)) - positions + 1) % bar).argmax())
    else:
        first_downbeat = int(np.abs(beats - labels.downbeat).argmin()) % bar
    if first_downbeat >= len(beats):
        first_downbeat = 0

    library, style = starter_moves(), _style(hearing, brief, labels)
    counts = _at_easy_pace(beats[first_downbeat:], bar)
    moves = _small_moves(library, meter, style, _tempo(counts), brief.banned)
    routine = lay([(move, mirrored) for move in moves for mirrored in (False, True)], counts.round(4).tolist(), REASON)
    section = Section(0.0, hearing.duration, "verse", 0)
    parts = tuple(_part(routine, section, dancer, brief.dancers) for dancer in range(brief.dancers))
    plan = Plan(library, parts, hearing.duration, style)
    return Dance(
        duration=hearing.duration,
        fps=FPS,
        dancers=tracks_from((piece.dancers for piece in bake_in_pieces(plan)), frame_count(plan)),
        tempo=_tempo(beats),
        meter=meter,
        style=style,
        beats=tuple(beats.tolist()),
        downbeats=tuple(beats[first_downbeat::bar].tolist()),
        sections=(section,),
        lyrics=(),
        plan=plan.choices,
    )


def _beats(hearing: Hearing, tempo: float | None) -> np.ndarray:
    """The times of at least one beat, from the first sound to the last."""
    frames = find_beats(hearing.beat, tempo)
    sounding = np.flatnonzero(hearing.loudness[frames] > SOUNDING)
    if len(sounding):
        frames = frames[sounding[0] : sounding[-1] + 1]
    return frames / HEARING_FPS


def _tempo(times: np.ndarray) -> float:
    return 60 / float(np.median(np.diff(times))) if len(times) > 1 else DEFAULT_TEMPO


def _meter(downbeat_likelihood: np.ndarray) -> Meter:
    _, in_threes = count_bars(downbeat_likelihood, 3)
    _, in_fours = count_bars(downbeat_likelihood, 4)
    return "3/4" if in_threes > in_fours + TRIPLE_DOUBT else "4/4"


def _style(hearing: Hearing, brief: Brief, labels: Labels) -> Style:
    allowed = brief.styles or STYLES
    if brief.style:
        return brief.style
    if labels.style in allowed:
        return labels.style
    likelihoods = hearing.style.mean(axis=0)
    return max(allowed, key=lambda style: likelihoods[STYLES.index(style)])


def _at_easy_pace(beats: np.ndarray, bar: int) -> np.ndarray:
    """The counts: every beat, every half beat of a slow song, or every other beat of a quick one in four."""
    tempo = _tempo(beats)
    if tempo < SLOWEST:
        return np.interp(np.arange(2 * len(beats) - 1) / 2, np.arange(len(beats)), beats)
    if tempo > FASTEST and bar == 4:
        return beats[::2]
    return beats


def _small_moves(library: MoveLibrary, meter: Meter, style: Style, tempo: float, banned: tuple[str, ...]) -> list[Move]:
    """Moves that stay on the spot and face the room. With all of those banned, the dancers only shift their weight.

    None is tender, since the bars' drive is not known here.
    """

    def unsuitability(move: Move) -> tuple[float, bool, bool, float]:
        slowest, fastest = move.tempo
        off_tempo = max(slowest - tempo, tempo - fastest, 0)
        return off_tempo, style not in move.styles, "verse" not in move.sections, -move.artistry

    dances = [move for move in library.moves if move.role == "dance" and meter in move.meters]
    on_the_spot = [move for move in dances if move.interruptible and np.hypot(*move.travel) < MOST_TRAVEL]
    for_any_song = [move for move in on_the_spot if not move.exclusive]
    allowed = [move for move in for_any_song if move.name not in banned and move.character != "tender"]
    return sorted(allowed, key=unsuitability)[:MOVES] or [library["idle"]]


def _part(routine: list[Choice], section: Section, dancer: int, dancers: int) -> list[Choice]:
    place = mark(section, dancer, dancers) if dancers > 1 else (0.0, 0.0)
    return joined([replace(choice, dancer=dancer, place=place) for choice in routine], section.end)
