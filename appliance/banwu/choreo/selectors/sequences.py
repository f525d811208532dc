"""What the `fill` selectors choose from: sequences of moves, each lasting one of six durations.

A sequence is a stretch cut from a capture, one long move, or a chain of short moves.
"""

from dataclasses import dataclass

import numpy as np

from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.poses import pose_vectors, standard_pose
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.planning.sizes import wanted_sizes
from banwu.library.grooves import is_groove
from banwu.library.move import FILL_DURATIONS, Move, MoveLibrary

CHAINS = 4  # chains offered of each duration
MOST_WHOLE = 12  # moves offered as sequences of each duration
NEAR_DURATION = 0.12  # share within which a move's length is a duration
LONGEST_CUT = 1.35  # times a duration, of a captured sequence that a slower song cuts short to it
SIZE_SPREAD = 0.18  # of the chance that a move joins a chain, about the section's size


@dataclass(frozen=True, eq=False)
class MoveSequence:
    key: str  # meter_style_section_duration_number
    duration: int
    links: tuple[tuple[Move, bool], ...]  # moves, and whether each is mirrored; the last may be cut short
    counts: int
    artistry: float


@dataclass(frozen=True, eq=False)
class Candidates:
    sequences: list[MoveSequence]
    firsts: np.ndarray  # [sequences, n]: pose vectors
    lasts: np.ndarray
    from_standard: np.ndarray  # [sequences, 2]: the first and last poses' distance from the standard pose


def candidates_for(repertoire: Repertoire, passage: Passage) -> Candidates:
    """The sequences that suit a passage. One theme always gets the same ones, so that its dance returns with it."""
    pool = repertoire.suited("dance", passage)
    cuttable = np.array([_is_cuttable(repertoire.moves[index], repertoire.bar) for index in pool])
    if cuttable.any():
        pool = pool[cuttable]
    moves = [repertoire.moves[index] for index in pool]
    fit = np.exp(-np.abs(repertoire.sizes[pool] - wanted_sizes(repertoire, passage).mean()) / SIZE_SPREAD)
    lengths = np.array([move.counts for move in moves])
    random = np.random.default_rng([*repertoire.seed, abs(passage.section.theme)])
    luck = random.gumbel(size=(len(FILL_DURATIONS), CHAINS, len(pool)))

    captured = [repertoire.moves[index] for index in repertoire.suited("fill", passage)]
    captured = [move for move in captured if move.tempo[0] <= passage.tempo <= move.tempo[1]]
    captured = [captured[index] for index in random.permutation(len(captured))]

    sequences = []
    for duration, draws in zip(FILL_DURATIONS, luck, strict=True):
        counts = max(round(duration * passage.tempo / 60), 1)
        cuts = [move for move in captured if 1 - NEAR_DURATION <= move.counts / counts <= LONGEST_CUT]
        long_enough = np.flatnonzero(np.abs(lengths - counts) <= NEAR_DURATION * counts)
        long_moves = [moves[index] for index in long_enough[np.argsort(-fit[long_enough])]]
        chains = [[(move, False)] for move in [*cuts, *long_moves][:MOST_WHOLE]]
        for draw in draws:
            shuffled = np.argsort(-np.log(fit) - draw)  # a move that fits better is likelier to come early
            chains.append(_chain([moves[index] for index in shuffled[:counts]], counts))
        for number, links in enumerate(chains, 1):
            key = f"{repertoire.meter}_{repertoire.style}_{passage.section.label}_{duration}_{number}"
            danced_counts = min(counts, sum(move.counts for move, _ in links))
            artistry = sum(move.artistry for move, _ in links) / len(links)
            sequences.append(MoveSequence(key, duration, tuple(links), danced_counts, artistry))
    return _with_end_poses(repertoire.library, sequences)


def _with_end_poses(library: MoveLibrary, sequences: list[MoveSequence]) -> Candidates:
    def poses(links: list[tuple[Move, bool]], counts: list[int]) -> np.ndarray:
        return pose_vectors(library, [move for move, _ in links], counts, [mirrored for _, mirrored in links])

    last_counts = [each.counts - 1 - sum(move.counts for move, _ in each.links[:-1]) for each in sequences]
    firsts = poses([each.links[0] for each in sequences], [0] * len(sequences))
    lasts = poses([each.links[-1] for each in sequences], last_counts)
    from_standard = np.linalg.norm(np.stack([firsts, lasts], 1) - standard_pose(), axis=2)
    return Candidates(sequences, firsts, lasts, from_standard)


def _is_cuttable(move: Move, bar: int) -> bool:
    """Chains are cut on bar lines, and a captured bar is ready for a seam at both of its own.

    A groove is tried for seams only at its ends, and may be in mid-step between its bars.
    """
    if is_groove(move):
        return False
    return move.interruptible or (move.window is not None and move.counts == bar)


def _chain(moves: list[Move], counts: int) -> list[tuple[Move, bool]]:
    """The moves in turn, each answered by its mirror image, until they last the counts."""
    links: list[tuple[Move, bool]] = []
    while counts > 0:
        links.append((moves[len(links) // 2 % len(moves)], len(links) % 2 == 1))
        counts -= links[-1][0].counts
    return links
