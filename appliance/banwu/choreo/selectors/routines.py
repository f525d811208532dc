"""Clips of six durations for the `fill` selectors: captured cuts, long moves, and routines chained from short ones."""

from dataclasses import dataclass

import numpy as np

from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.poses import pose_vectors, standard_pose
from banwu.choreo.planning.repertoire import Repertoire, wanted_sizes
from banwu.library.move import FILL_DURATIONS, Move

CHAINS = 4  # routines offered of each duration
MOST_WHOLE = 12  # moves offered as clips of each duration
NEAR_DURATION = 0.12  # share within which a move's length is a duration
LONGEST_CUT = 1.35  # times a duration, of a captured clip that a slower song cuts short to it
SIZE_SPREAD = 0.18  # of the chance that a move joins a routine, about the section's size


@dataclass(frozen=True, eq=False)
class Clip:
    key: str  # meter_style_section_duration_number
    duration: int
    links: tuple[tuple[Move, bool], ...]  # moves, and whether each is mirrored; the last may be cut short
    counts: int
    artistry: float


@dataclass(frozen=True, eq=False)
class Offer:
    clips: list[Clip]
    firsts: np.ndarray  # [clips, n]: pose vectors
    lasts: np.ndarray
    from_standard: np.ndarray  # [clips, 2]: the first and last poses' distance from the standard pose


def offer_clips(repertoire: Repertoire, passage: Passage) -> Offer:
    """The clips of a passage's cell, at its tempo. One theme gets one offer, so that its dance returns with it."""
    pool = repertoire.suited("dance", passage)
    cuttable = np.array([_is_cuttable(repertoire.moves[index], repertoire.bar) for index in pool])
    pool = pool[cuttable] if cuttable.any() else pool
    moves = [repertoire.moves[index] for index in pool]
    fit = np.exp(-np.abs(repertoire.sizes[pool] - wanted_sizes(passage).mean()) / SIZE_SPREAD)
    lengths = np.array([move.counts for move in moves])
    random = np.random.default_rng([*repertoire.seed, abs(passage.section.theme)])
    luck = random.gumbel(size=(len(FILL_DURATIONS), CHAINS, len(pool)))

    captured = [repertoire.moves[index] for index in repertoire.suited("fill", passage)]
    captured = [move for move in captured if move.tempo[0] <= passage.tempo <= move.tempo[1]]
    captured = [captured[index] for index in random.permutation(len(captured))]

    clips = []
    for duration, draws in zip(FILL_DURATIONS, luck, strict=True):
        counts = max(round(duration * passage.tempo / 60), 1)
        whole = np.flatnonzero(np.abs(lengths - counts) <= NEAR_DURATION * counts)
        cuts = [move for move in captured if 1 - NEAR_DURATION <= move.counts / counts <= LONGEST_CUT]
        chains = [[(move, False)] for move in [*cuts, *(moves[i] for i in whole[np.argsort(-fit[whole])])][:MOST_WHOLE]]
        chains += [_chain([moves[i] for i in np.argsort(-np.log(fit) - draw)[:counts]], counts) for draw in draws]
        for number, links in enumerate(chains, 1):
            key = f"{repertoire.meter}_{repertoire.style}_{passage.section.label}_{duration}_{number}"
            artistry = sum(move.artistry for move, _ in links) / len(links)
            clips.append(Clip(key, duration, tuple(links), min(counts, sum(m.counts for m, _ in links)), artistry))

    openers, closers = ([clip.links[end] for clip in clips] for end in (0, -1))
    closing = [clip.counts - 1 - sum(move.counts for move, _ in clip.links[:-1]) for clip in clips]
    firsts, lasts = (
        pose_vectors(repertoire.library, [move for move, _ in links], counts, [mirrored for _, mirrored in links])
        for links, counts in ((openers, [0] * len(clips)), (closers, closing))
    )
    return Offer(clips, firsts, lasts, np.linalg.norm(np.stack([firsts, lasts], 1) - standard_pose(), axis=2))


def _is_cuttable(move: Move, bar: int) -> bool:
    """Routines are cut on bar lines, and a captured bar is ready for a seam at both of its own."""
    return move.interruptible or (move.window is not None and move.counts == bar)


def _chain(moves: list[Move], counts: int) -> list[tuple[Move, bool]]:
    """The moves in turn, each answered by its mirror image, until they last the counts."""
    links: list[tuple[Move, bool]] = []
    while counts > 0:
        links.append((moves[len(links) // 2 % len(moves)], len(links) % 2 == 1))
        counts -= links[-1][0].counts
    return links
