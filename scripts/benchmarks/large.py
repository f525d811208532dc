"""At the far end of what users bring: a chain's library of moves, its labels, and the longest song."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from banwu import BanwuError, Brief, analyze, choreograph
from banwu.box.decisions.store import Store
from banwu.box.songs.label_sheet import import_labels
from banwu.library.move import FRAMES_PER_COUNT, MoveLibrary
from banwu.library.pack import open_library, save_library
from banwu.library.starter import starter_moves
from banwu.music.analysis import Analysis
from banwu.terms import LONGEST_SONG, SELECTORS
from scripts.benchmarks.inputs import CLIPS, SONG, mp3
from scripts.benchmarks.timing import BANWU, command, cpu_seconds, heading, row, scratch, span

CLIP_SECONDS, CLIP_TEMPO = 110_869, 120  # the size of a real chain's library
LABELLED_SONGS = (3_000, 30_000)


def main() -> None:
    heading("Large inputs", "CPU time")
    with scratch() as folder:
        _moves(folder / "large")
        _labels(folder)
        _, cpu, peak = command(BANWU, "dance", mp3(LONGEST_SONG - 60), "-o", folder / "longest.dance")
        row("`banwu dance`, a song of 119 minutes", f"{span(cpu)}, {peak:.0f} MB")
        row("refusing a song of 130 minutes", span(cpu_seconds(partial(_refuse, mp3(LONGEST_SONG + 600)))))


def _moves(stem: Path) -> None:
    def plan(brief: Brief) -> None:
        choreograph(analysis, brief, open_library(stem))

    _write_large_library(stem, analysis := analyze(mp3(SONG)))
    for selector in SELECTORS:
        seconds = cpu_seconds(partial(plan, Brief(selector=selector)))
        row(f"`choreograph`, {selector}: 4 minutes from {CLIPS:,} clips", span(seconds))


def _labels(folder: Path) -> None:
    for count in LABELLED_SONGS:
        for number in range(count):
            (folder / f"{number}.mp3").write_text(str(number))
        sheet = folder / "labels.csv"
        sheet.write_text("song,style,tempo\n" + "".join(f"{number}.mp3,摇滚,120\n" for number in range(count)), "gbk")
        seconds = cpu_seconds(partial(import_labels, sheet, Store(folder / "state")), 1)
        row(f"storing a sheet of {count:,} labels", span(seconds))


def _refuse(song: Path) -> None:
    try:
        analyze(song)
    except BanwuError:
        return
    raise AssertionError(f"{song} was not refused")


def _write_large_library(stem: Path, analysis: Analysis) -> None:
    """The starter moves that stay in place, looped to clips of several lengths, each with music of its own."""
    starter, random = starter_moves(), np.random.default_rng(0)
    loops = [m for m in starter.moves if m.role == "dance" and m.counts == 8 and np.hypot(*m.travel) < 0.01]
    rounds = 1 + random.multinomial(round(CLIP_SECONDS * CLIP_TEMPO / 60 / 8) - CLIPS, random.dirichlet([2] * CLIPS))
    staging = [(move, 1) for move in starter.moves if move.role != "dance"]
    moves, rows, filled = [], [], 0
    for number, (move, times) in enumerate([*zip(islice(cycle(loops), CLIPS), rounds.tolist(), strict=True), *staging]):
        music = analysis.bars[number % len(analysis.bars)].embedding + random.normal(0, 0.1, 32)
        clip = replace(move, name=f"{move.name}-{number}", counts=move.counts * times, first_frame=filled)
        clip = replace(clip, accents=move.accents * times, embedding=tuple(music.tolist()))
        moves.append(replace(clip, model=analysis.prototypes.model))
        period = move.counts * FRAMES_PER_COUNT if times > 1 else move.frame_count
        rows.append(move.first_frame + np.arange(clip.frame_count) % period)
        filled += clip.frame_count
    save_library(MoveLibrary(tuple(moves), starter.frames[np.concatenate(rows)], "large"), stem)
