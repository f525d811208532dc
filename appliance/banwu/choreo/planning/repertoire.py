"""The moves that one song may draw on, and what each is worth to it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from banwu.choreo.brief import Brief
from banwu.choreo.planning.doubt import rival_style, suits_both
from banwu.choreo.planning.grid import Passage, Slot
from banwu.errors import BanwuError
from banwu.library.generated import LibraryWithPhrases
from banwu.library.grooves import is_groove
from banwu.library.move import Move, MoveLibrary, Role
from banwu.motion import quaternion as q
from banwu.music.analysis import Analysis
from banwu.terms import BEATS_PER_BAR, SOFT_STYLES, STYLES, Label, Style

# How big each kind of section is danced, 0 to 1, at middling loudness.
SECTION_SIZE: dict[Label, float] = {
    "intro": 0.3, "verse": 0.15, "chorus": 0.85, "bridge": 0.45, "interlude": 0.55, "outro": 0.5,
}  # fmt: skip
QUICK_CHOICES = 40  # captured moves that must keep up with a song, or a third of them, for it to be danced in full time
PLENTY, UNSEEN_WARP = 24, 0.2  # moves; and the logarithm of a change of tempo that nobody notices
FEWEST_CHOICES = 3  # below it, the nearest cells join in
FEWEST_SHARED = 4  # dances that suit both of two styles; with fewer, the likelier style is danced, for variety
FOREIGN_DISLIKE = 1.5  # added to the taste of a move that is not of the song's genre, so that it is the last resort


class Repertoire:
    """Arrays here run parallel to `moves`."""

    def __init__(self, library: MoveLibrary, analysis: Analysis, brief: Brief, phrases: Iterable[bytes] = ()) -> None:
        self.library = LibraryWithPhrases(library, phrases)
        self.analysis = analysis
        self.banned = brief.banned
        wanted = [style for style in analysis.styles if style in brief.styles] or analysis.styles
        self.style = brief.style or wanted[0]
        self._styles = [self.style, *(style for style in wanted if style != self.style)]
        self._likelihoods = {} if brief.style else analysis.likelihoods

        self._genres = frozenset(analysis.genres)

        allowed = self._in_keeping([move for move in library.moves if move.name not in brief.banned])
        dances = [move for move in allowed if move.role == "dance"]
        if not dances:
            raise BanwuError("there is no move to dance: the pack has none, or all are banned")
        meters = sorted({meter for move in dances for meter in move.meters})
        self.meter = min(meters, key=lambda meter: (meter != analysis.meter, meter[0] != analysis.meter[0]))
        self.bar = BEATS_PER_BAR[self.meter]
        self.moves = [move for move in allowed if self.meter in move.meters or move.role in ("idle", "bow", "gesture")]
        self.seed = [brief.seed % 2**64, round(1000 * analysis.duration), round(10 * analysis.tempo)]
        self._cells: dict[tuple, np.ndarray] = {}

    @cached_property
    def index(self) -> dict[str, int]:
        return {move.name: index for index, move in enumerate(self.moves)}

    @cached_property
    def quickest(self) -> float:
        """Counts a minute that enough of the dances can keep up with. Only captures cannot be hurried."""
        dances = [move for move in self.moves if move.role == "dance"]
        if not all(move.window for move in dances):
            return np.inf
        tops = sorted((move.tempo[1] for move in dances), reverse=True)
        return tops[min(len(tops) // 3, QUICK_CHOICES)]

    @cached_property
    def usual_drive(self) -> float:
        """The median of the bars whose drive was measured. There must be one."""
        return float(np.median([bar.drive for bar in self.analysis.bars if bar.drive is not None]))

    @cached_property
    def taste(self) -> np.ndarray:
        """From 0: this song's own dislike of each move, so that no two songs get one dance."""
        dislike = np.random.default_rng(self.seed).random(len(self.moves))
        if not self._of_genre.any():
            return dislike
        return np.where(self._of_genre, dislike, dislike + FOREIGN_DISLIKE)

    @cached_property
    def _of_genre(self) -> np.ndarray:
        return np.array([not self._genres.isdisjoint(move.genres) for move in self.moves])

    @cached_property
    def sizes(self) -> np.ndarray:
        """0 to 1: each move's vigour among this style's dances. Grooves are ranked apart, where they are chosen."""
        vigour = np.array([move.vigour * move.every for move in self.moves])
        dances = self._narrowed(self._with_role("dance"), self._styles, None, None, FEWEST_CHOICES)
        peers = np.sort([vigour[index] for index in dances if not is_groove(self.moves[index])] or vigour[dances])
        return np.interp(vigour, peers, np.linspace(0, 1, len(peers)))

    @cached_property
    def embeddings(self) -> np.ndarray:
        """Of a move's own music; or, lacking that from this model, the typical bar of its styles at its size."""
        prototypes = self.analysis.prototypes
        styles = np.array([[style in move.styles for style in STYLES] for move in self.moves], float)
        styles[:, STYLES.index(self.style)] *= 2
        levels = prototypes.embeddings.shape[1]
        nearness = np.maximum(1 - np.abs(self.sizes[:, None] * (levels - 1) - np.arange(levels)), 0)
        weights = (styles[:, :, None] * nearness[:, None]).reshape(len(styles), -1)
        embeddings = weights @ prototypes.embeddings.reshape(weights.shape[1], -1)
        own = [index for index, move in enumerate(self.moves) if move.embedding and move.model == prototypes.model]
        if own:
            embeddings[own] = [self.moves[index].embedding for index in own]
        return q.unit(embeddings)

    def suited(self, role: Role, passage: Passage | None = None) -> np.ndarray:
        """The moves of a role that suit all of a passage's music; where those are few, the nearest others too."""
        if passage is None:
            return self._cell(role, None, None, driving=False)
        driving = any(slot.is_driving for slot in passage.slots)
        return self._cell(role, passage.section.label, round(passage.tempo), driving=driving)

    def dances_by_slot(self, passage: Passage) -> np.ndarray:
        """[slots, moves]: whether a dance suits the music of the slot on which it would start."""
        suits = np.zeros((len(passage.slots), len(self.moves)), bool)
        for row, slot in zip(suits, passage.slots, strict=True):
            row[self._cell("dance", passage.section.label, round(passage.tempo), driving=slot.is_driving)] = True
        return suits

    def favourite(self, role: Role, passage: Passage | None, turn: int = 0) -> Move | None:
        """The song's first choice of a role, or on a later turn its next."""
        suited = self.suited(role, passage)
        if len(suited) == 0:
            return None
        by_liking = suited[self.taste[suited].argsort()]
        return self.moves[by_liking[turn % len(suited)]]

    def _in_keeping(self, moves: list[Move]) -> list[Move]:
        """Less the moves that are kept for other genres, unless the pack has no other dance."""
        kept = [move for move in moves if not move.exclusive or not self._genres.isdisjoint(move.genres)]
        return kept if any(move.role == "dance" for move in kept) else moves

    def _with_role(self, role: Role) -> np.ndarray:
        """Moves of styles that are switched off are left out, unless the pack has no others."""
        members = [index for index, move in enumerate(self.moves) if move.role == role]
        switched_on = [index for index in members if any(style in self._styles for style in self.moves[index].styles)]
        return np.array(switched_on or members, int)

    def _cell(self, role: Role, label: Label | None, tempo: int | None, *, driving: bool) -> np.ndarray:
        key = role, label, tempo, driving
        if key not in self._cells:
            self._cells[key] = self._chosen(role, label, tempo, driving=driving)
        return self._cells[key]

    def _chosen(self, role: Role, label: Label | None, tempo: int | None, *, driving: bool) -> np.ndarray:
        members = self._with_role(role)
        is_dance = role == "dance"
        if driving:
            firm = np.array([index for index in members if self.moves[index].character != "tender"], int)
            if len(firm) or not is_dance:  # a pack with nothing but tender dances must still dance
                members = firm
        own = [index for index in members[self._of_genre[members]] if self._suits(self.moves[index], label, tempo)]
        if len(own) >= (FEWEST_CHOICES if is_dance else 1):
            return np.array(own)
        rival = rival_style(self._styles, self._likelihoods, driving=driving)
        if rival:
            shared = [index for index in members if self._suits_despite_doubt(self.moves[index], rival, label, tempo)]
            if len(shared) >= (FEWEST_SHARED if is_dance else 1):
                members = np.array(shared)
                return self._least_warped(members, tempo) if tempo else members
        styles = self._styles
        if driving:  # where the song's own style has too few moves, a soft one is the last to lend any
            styles = [self.style, *sorted(styles[1:], key=lambda style: style in SOFT_STYLES)]
        return self._narrowed(members, styles, label, tempo, FEWEST_CHOICES if is_dance else 1)

    def _suits(self, move: Move, label: Label | None, tempo: int | None) -> bool:
        return self.style in move.styles and _suits_section(move, label) and _off_tempo(move, tempo) == 0

    def _suits_despite_doubt(self, move: Move, rival: Style, label: Label | None, tempo: int | None) -> bool:
        return suits_both(move, self.style, rival) and _suits_section(move, label) and _off_tempo(move, tempo) == 0

    def _narrowed(
        self, members: np.ndarray, styles: list[Style], label: Label | None, tempo: int | None, fewest: int
    ) -> np.ndarray:
        """Keep the moves that miss the tempo by least, of those the style, and of those the section."""

        def off_tempo(move: Move) -> float:
            return _off_tempo(move, tempo)

        def off_style(move: Move) -> float:
            ranks = [rank for rank, style in enumerate(styles) if style in move.styles]
            return min(ranks, default=len(STYLES))

        def off_section(move: Move) -> float:
            return not _suits_section(move, label)

        if len(members) == 0:
            return members
        for miss in (off_tempo, off_style, off_section):
            misses = np.array([miss(self.moves[index]) for index in members])
            largest_kept = np.sort(misses)[:fewest][-1]
            members = members[misses <= largest_kept]
        return self._least_warped(members, tempo) if tempo else members

    def _least_warped(self, members: np.ndarray, tempo: int) -> np.ndarray:
        """A capture looks most danced near its own tempo, so where there are plenty, the others are left out."""
        if not len(self.library.captured_frames) or len(members) <= PLENTY:
            return members
        warps = np.abs(np.log([(self.moves[index].own_tempo or tempo) / tempo for index in members]))
        return members[warps <= max(np.sort(warps)[PLENTY], UNSEEN_WARP)]


def too_tender(move: Move, slots: Iterable[Slot]) -> bool:
    """Whether the move is a tender gesture, and a beat drives in any of these slots."""
    return move.character == "tender" and any(slot.is_driving for slot in slots)


def _off_tempo(move: Move, tempo: int | None) -> float:
    slowest, fastest = move.tempo
    return max(slowest - tempo, tempo - fastest, 0) if tempo else 0


def _suits_section(move: Move, label: Label | None) -> bool:
    """A move for verses does for a bridge too."""
    return label is None or label in move.sections or (label == "bridge" and "verse" in move.sections)
