"""The selectors and a random pick, by the judge's figures on the songs in ../shared; and what embeddings add."""

import dataclasses
from collections.abc import Sequence
from itertools import product
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from banwu import Brief, analyze, choreograph
from banwu.choreo.plan import Choice, lay
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.planner import SELECT
from banwu.choreo.planning.repertoire import Repertoire
from banwu.library.starter import starter_moves
from banwu.music.analysis import Analysis
from banwu.terms import SELECTORS, STYLES
from tests.judging import SONGS, verdict

FIGURES = ("skating", "limb_pop", "beat_alignment", "flow", "variety", "chorus_lift", "hook_returns")


def main() -> None:
    if not SONGS:
        print("needs ../shared")
        return
    analyses = [analyze(song) for song in SONGS]
    print(f"{'median':12}{'all pass':>9}", *(f"{name:>15}" for name in FIGURES))
    for selector in SELECTORS:
        _row(selector, analyses, Brief(selector=selector))
    with patch.dict(SELECT, bars=_at_random):
        _row("random", analyses, Brief(selector="bars"))

    true, shuffled = (np.mean([_match(analysis, shuffle) for analysis in analyses]) for shuffle in (False, True))
    print(f"cosine of move to music: {true:.3f}; with the moves' embeddings shuffled {shuffled:.3f}")

    trials = list(
        product(analyses, (Brief(selector=selector, style=style) for selector in SELECTORS for style in STYLES))
    )
    clean = sum("body" not in verdict(choreograph(analysis, brief), analysis)[1].values() for analysis, brief in trials)
    print(f"body checks with every selector and style: {clean} of {len(trials)} dances pass")


def _row(name: str, analyses: list[Analysis], brief: Brief) -> None:
    verdicts = [verdict(choreograph(analysis, brief), analysis) for analysis in analyses]
    medians = np.nanmedian(np.array([[figures[n] for n in FIGURES] for figures, _ in verdicts], float), 0)
    passed = f"{sum(not failed for _, failed in verdicts)}/{len(verdicts)}"
    print(f"{name:12}{passed:>9}", *(f"{median:15.2f}" for median in medians))


def _at_random(
    repertoire: Repertoire, passage: Passage, span: range, past: Sequence[Choice], heard: Sequence[Passage]
) -> list[Choice]:
    """Any moves that the meter and tempo allow, with the same staging and baking as a selector's."""
    dances = [move for move in repertoire.moves if move.role == "dance"]
    moves = [move for move in dances if move.tempo[0] <= passage.tempo <= move.tempo[1]] or dances
    picks = np.random.default_rng([*repertoire.seed, len(past)]).integers(2 * len(moves), size=len(span))
    return lay([(moves[pick // 2], bool(pick % 2)) for pick in picks], passage.counts(span.start, span.stop), "random")


def _match(analysis: Analysis, shuffle: bool) -> float:
    """The mean cosine between each bar and the true embedding of the move that is danced to it."""
    repertoire = Repertoire(starter_moves(), analysis, Brief())
    told = np.random.default_rng(0).permutation(repertoire.embeddings) if shuffle else repertoire.embeddings
    moves = (
        replace(move, embedding=tuple(embedding), model=analysis.prototypes.model)
        for move, embedding in zip(repertoire.moves, told.tolist(), strict=True)
    )
    plan = choreograph(analysis, Brief(), dataclasses.replace(starter_moves(), moves=tuple(moves))).plan
    danced = [(choice, repertoire.index[choice.move]) for choice in plan]
    cosines = [
        bar.embedding @ repertoire.embeddings[index]
        for choice, index in danced
        for bar in analysis.bars
        if repertoire.moves[index].role == "dance" and choice.start - 0.01 <= bar.start < choice.counts[-1]
    ]
    return float(np.mean(cosines))
