"""The `bars` selector, which is the default for a song with a beat.

Each bar's candidates are the moves whose music is most like its own, by the cosine of their embeddings. Every candidate
and every seam then gets a cost, and `search` finds the cheapest path through the passage.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from banwu.choreo.plan import Choice
from banwu.choreo.planning.grid import Passage, Slot
from banwu.choreo.planning.poses import distances, pose_vectors
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.planning.returns import with_returns
from banwu.choreo.planning.sizes import wanted_sizes
from banwu.choreo.planning.steering import place_after
from banwu.choreo.selectors.search import WINDOW, SearchSpace, cheapest_path
from banwu.library.grooves import LARGEST_GROOVE, is_groove
from banwu.library.move import Move
from banwu.motion import quaternion as q

TOP_K, THRESHOLD, MOST_CANDIDATES = 24, 0.9, 48  # a bar's candidates: the top k by cosine, and more above the threshold
PHRASE = 8  # slots; a move starts on a multiple of its length, up to this

# Weights of the costs, beside REPEAT and CENTRE in the search.
MUSIC, SEAM, ENERGY, ACCENTS, TASTE = 1.5, 0.12, 1.5, 0.15, 0.6
GROOVE_ENERGY = 0.8  # grooves differ little in size, and at the full weight every song would get the same few
STALE = 0.5  # a move that another section has had
UNGROOVED = 0.2  # a written move where a groove would suit; small enough that a verse still has some of each
PLODDING, BRISK = 1.0, 96.0  # a move whose feet would all but stop; and steps a minute at which none plods
MISPLACED, CUT_SHORT, UNCUTTABLE = 3.0, 0.1, 6.0
UNANSWERED, UNMIRRORED, OTHER_FAMILY = 0.8, 0.3, 0.12


def select_bars(
    repertoire: Repertoire, passage: Passage, span: range, past: Sequence[Choice], past_passages: Sequence[Passage]
) -> list[Choice]:
    suited = {repertoire.moves[index].name for index in np.flatnonzero(repertoire.dances_by_slot(passage).any(0))}
    afresh = partial(search_bars, repertoire, passage)
    return with_returns(afresh, lambda move: move.name in suited, repertoire, passage, span, past, past_passages)


def search_bars(repertoire: Repertoire, passage: Passage, span: range, past: Sequence[Choice]) -> list[Choice]:
    suits = repertoire.dances_by_slot(passage)[span.start : span.stop]
    pool = np.flatnonzero(suits.any(0))
    lengths = np.array([repertoire.moves[index].counts // repertoire.bar for index in pool])
    embeddings = np.array([slot.embedding for slot in passage.slots[span.start : span.stop]])
    cosines = _ahead(embeddings @ repertoire.embeddings[pool].T, lengths)
    allowed = _without_clashes(suits[:, pool], repertoire, pool, lengths, passage.slots[span.start : span.stop])
    candidate = allowed & _candidates(np.where(allowed, cosines, -1), repertoire.taste[pool])
    used = candidate.any(0)
    pool, lengths, cosines, candidate = pool[used], lengths[used], cosines[:, used], candidate[:, used]
    moves = [repertoire.moves[index] for index in pool]

    slots = np.array(span)[:, None]
    danced = {choice.move for choice in past}
    stale = np.array([move.name in danced for move in moves])
    dislike = TASTE * (repertoire.taste[pool] + [0.5 - move.artistry for move in moves]).clip(0) + STALE * stale
    steps_a_minute = passage.tempo * np.array([max(move.steps / move.counts, 1) for move in moves])
    dislike += PLODDING * np.maximum(1 - steps_a_minute / BRISK, 0)
    if any(map(is_groove, moves)):
        dislike += UNGROOVED * np.array([not (is_groove(move) or move.window) for move in moves])
    off_the_phrase = slots % np.minimum(lengths, PHRASE) > 0
    overhangs = slots + lengths > span.stop
    cost_of_cutting = np.where([move.interruptible for move in moves], CUT_SHORT, UNCUTTABLE)
    wanted = wanted_sizes(repertoire, passage)[slots]
    energy_weights = np.array([GROOVE_ENERGY if is_groove(move) else ENERGY for move in moves])
    fits = {
        "music": MUSIC * (1 - cosines),
        "energy": energy_weights * _ahead(np.abs(wanted - _sizes(repertoire, pool)), lengths),
        "accents": ACCENTS * _accent_mismatch(passage, span, moves),
        "taste": np.broadcast_to(dislike, cosines.shape),
        "phrase": MISPLACED * off_the_phrase + cost_of_cutting * overhangs,
    }

    # From here on, option 2n is move n and option 2n + 1 is its mirror image.
    which, mirrored = np.arange(2 * len(pool)) // 2, np.arange(2 * len(pool)) % 2 == 1
    answering = (slots % (2 * lengths) == lengths)[:, which]
    seams, links = _links(repertoire, [moves[n] for n in which], mirrored, past[-1] if past else None, span)
    travels = np.array([move.travel for move in moves])[which] * np.where(mirrored[:, None], (-1, 1), 1)
    space = SearchSpace(
        moves=pool[which],
        lengths=lengths[which],
        travels=travels,
        fits=np.where(candidate, sum(fits.values()), np.inf)[:, which],
        answering=answering,
        links=links,
        recent=tuple(repertoire.index.get(choice.move, -1) for choice in past[-WINDOW:]),
        place=place_after(repertoire.library, past),
    )

    choices, before = [], -1
    for placement in cheapest_path(space):
        n, first = which[placement.option], span.start + placement.slot
        costs = {name: cost[placement.slot, n] for name, cost in fits.items()}
        costs["seam"] = seams[before, placement.option]
        costs["phrase"] += links[placement.slot][before, placement.option] - costs["seam"]
        costs |= {"repeat": placement.repeat, "centre": placement.centre}
        answers = before >= 0 and which[before] == n
        choices.append(
            Choice(
                move=moves[n].name,
                counts=passage.counts(first, min(first + lengths[n], span.stop)),
                mirrored=bool(mirrored[placement.option]),
                reason="answers the move before"
                if answers
                else f"best of {candidate[placement.slot].sum()} candidates",
                costs={name: round(float(cost), 3) for name, cost in costs.items()},
            )
        )
        before = placement.option
    return choices


def _sizes(repertoire: Repertoire, pool: np.ndarray) -> np.ndarray:
    """Grooves are ranked among those in the pool: one for a slow song does more in a count, and looks no bigger."""
    sizes = repertoire.sizes[pool]
    grooves = np.flatnonzero([is_groove(repertoire.moves[index]) for index in pool])
    vigours = [repertoire.moves[index].vigour for index in pool[grooves]]
    sizes[grooves[np.argsort(vigours)]] = np.linspace(0, LARGEST_GROOVE, len(grooves))
    return sizes


def _ahead(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """[slots, moves]: the mean of the values over the slots that each move would fill from each."""
    sums = np.concatenate([np.zeros((1, values.shape[1])), values.cumsum(0)])
    starts = np.arange(len(values))[:, None]
    ends = np.minimum(starts + lengths, len(values))
    return (np.take_along_axis(sums, ends, 0) - sums[:-1]) / (ends - starts)


def _without_clashes(
    suits: np.ndarray, repertoire: Repertoire, pool: np.ndarray, lengths: np.ndarray, slots: Sequence[Slot]
) -> np.ndarray:
    """[slots, moves]: `suits`, less each tender move that would run on into a driving beat, unless no other is left."""
    tender = np.array([repertoire.moves[index].character == "tender" for index in pool])
    driving = np.array([[slot.is_driving] for slot in slots])
    harmless = _ahead(driving & tender, lengths) == 0
    return _or_else(suits & harmless, _or_else(harmless, suits))


def _or_else(wanted: np.ndarray, others: np.ndarray) -> np.ndarray:
    """[slots, moves]: the wanted moves, or the others in a slot that has none."""
    return np.where(wanted.any(1, keepdims=True), wanted, others)


def _candidates(cosines: np.ndarray, taste: np.ndarray) -> np.ndarray:
    """[slots, moves]. Moves that share a prototype tie, and then the song's taste decides."""
    best = (1e-3 * taste - cosines).argsort(1)[:, :MOST_CANDIDATES]
    chosen = np.zeros(cosines.shape, bool)
    passes = (np.arange(best.shape[1]) < TOP_K) | (np.take_along_axis(cosines, best, 1) > THRESHOLD)
    np.put_along_axis(chosen, best, passes, 1)
    chosen[1:] |= chosen[:-1].copy()  # so that a move which has begun a phrase may answer itself
    chosen[2:] |= chosen[:-2].copy()
    return chosen


def _accent_mismatch(passage: Passage, span: range, moves: list[Move]) -> np.ndarray:
    """[slots, moves]: 1 − the cosine between each bar's accents and those of a move's typical bar."""
    music = q.unit(np.array([slot.accents for slot in passage.slots[span.start : span.stop]]))
    motion = q.unit(np.array([np.reshape(move.accents, (-1, music.shape[1])).mean(0) for move in moves]))
    return 1 - music @ motion.T


def _links(
    repertoire: Repertoire, options: list[Move], mirrored: np.ndarray, previous: Choice | None, span: range
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The seam's cost [options + 1, options], and for each slot that plus the cost of breaking up a phrase."""
    library = repertoire.library
    before = [*options, library[previous.move] if previous else options[0]]
    last_counts = [*(move.counts - 1 for move in options), previous.last_count if previous else -1]
    flips = np.array([*mirrored, bool(previous and previous.mirrored)])
    ends = pose_vectors(library, before, last_counts, flips)
    seams = SEAM * distances(ends, pose_vectors(library, options, [-1] * len(options), mirrored))
    if previous is None:
        seams[-1] = 0

    _, names = np.unique([move.name for move in before], return_inverse=True)
    _, families = np.unique([move.family for move in before], return_inverse=True)
    answer = np.where(names[:, None] == names[:-1], UNMIRRORED * (flips[:, None] == mirrored), UNANSWERED)
    strangers = OTHER_FAMILY * (families[:, None] != families[:-1])
    lengths = np.array([max(move.counts // repertoire.bar, 1) for move in before])
    awaits = (lengths < PHRASE // 2) & [move.role == "dance" for move in before]
    by_place = {}
    for place in {slot % PHRASE for slot in span}:
        answer_is_due = awaits & (place % (2 * lengths) == lengths)
        within_a_phrase = place > 0
        by_place[place] = seams + answer * answer_is_due[:, None] + strangers * within_a_phrase
    return seams, [by_place[slot % PHRASE] for slot in span]
