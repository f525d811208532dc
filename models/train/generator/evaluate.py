"""The generator's figures, on whole songs that it has not heard."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from banwu import Brief, analyze, choreograph
from banwu.choreo.dance import FPS, Dance
from banwu.errors import FileError
from banwu.library.generated import LibraryWithPhrases
from banwu.library.move import MoveLibrary
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE, SIDES
from banwu.music.analysis import Analysis

from ..chance import seeded
from .course import Course
from .examples import Examples
from .nearest import SAME_BAR, SEEN, bars_of, nearest, training_bars
from .songs import recordings_in

GENERATE = Brief(selector="generate")
LIMBS = [BONE[side + part] for side in SIDES for part in ("LowerArm", "Hand", "LowerLeg", "Foot")]
NUDGE = 0.01  # a change of the features that no ear would notice


def report(library: MoveLibrary, course: Course, folder: Path) -> None:
    songs = songs_in(folder)
    dances = {name: choreograph(song, GENERATE, library) for name, song in songs.items()}
    print_row("", "least", "median", "most")
    plain = [choreograph(song, Brief(selector="bars"), library) for song in songs.values()]
    print_spread(
        "limb speed over that of bars", (_speed(a) / _speed(b) for a, b in zip(dances.values(), plain, strict=True))
    )
    formed = [dance for dance in dances.values() if {"chorus", "verse"} <= {part.label for part in dance.sections}]
    print_spread(
        f"chorus over verse, {len(formed)} songs",
        (_speed(dance, "chorus") / _speed(dance, "verse") for dance in formed),
    )
    print_spread(
        "share of the dancing that is generated", (_generated_share(dance, library) for dance in dances.values())
    )
    _listening(library, list(songs.values()), list(dances.values()))
    _novelty(library, course.examples, dances, course.folder / "nearest.tsv")


def _listening(library: MoveLibrary, songs: list[Analysis], dances: list[Dance]) -> None:
    """Each song keeps its beats, sections and seed, and so its latents, and is given the next song's features."""
    others = [*songs[1:], songs[0]]
    changes = {
        "its own features, nudged by 1%": [_nudged(song) for song in songs],
        "another song's embeddings alone": [_with_embeddings(*pair) for pair in zip(songs, others, strict=True)],
        "another song's features": [_with_features(*pair) for pair in zip(songs, others, strict=True)],
    }
    for name, changed in changes.items():
        again = (choreograph(song, GENERATE, library) for song in changed)
        print_spread(f"cm from the dance with {name}", (_apart(*pair) for pair in zip(dances, again, strict=True)))
    again = (choreograph(song, Brief(selector="generate", seed=1), library) for song in songs)
    print_spread("cm from the dance with another seed", (_apart(*pair) for pair in zip(dances, again, strict=True)))


def _nudged(song: Analysis) -> Analysis:
    noise = seeded("nudge").normal(1, NUDGE, (len(song.bars), len(song.bars[0].embedding)))
    bars = (replace(bar, embedding=q.unit(bar.embedding * each)) for bar, each in zip(song.bars, noise, strict=True))
    return replace(song, bars=tuple(bars))


def _with_embeddings(song: Analysis, other: Analysis) -> Analysis:
    pairs = zip(song.bars, cycle(other.bars))
    return replace(song, bars=tuple(replace(bar, embedding=lent.embedding) for bar, lent in pairs))


def _with_features(song: Analysis, other: Analysis) -> Analysis:
    bars = (
        replace(bar, embedding=lent.embedding, energy=lent.energy, accents=np.resize(lent.accents, len(bar.accents)))
        for bar, lent in zip(song.bars, cycle(other.bars))
    )
    return replace(song, bars=tuple(bars), styles=other.styles)


def _novelty(library: MoveLibrary, examples: Examples, dances: dict[str, Dance], table: Path) -> None:
    names, made = [], []
    for song, dance in dances.items():
        for move in (phrases := LibraryWithPhrases.alone(dance.phrases)).moves:
            made.append(bars_of(phrases.rig(move), move.counts // move.every))
            names += [(song, move.name, number) for number, _ in enumerate(made[-1], 1)]
    moves = [bars_of(library.rig(m), m.counts // m.every) for m in library.moves if m.role == "dance"]
    to_training, to_library = (nearest(np.concatenate(made), known) for known in (training_bars(examples), moves))
    between = [nearest(own, [*moves[:index], *moves[index + 1 :]]) for index, own in enumerate(moves[:500]) if len(own)]
    for name, distances in (
        (f"cm from each of {len(names)} bars to the nearest training bar", to_training),
        ("cm to the nearest bar of a library move", to_library),
        ("cm from a library move's bar to the nearest other", np.concatenate(between)),
    ):
        print_spread(name, 100 * distances)
        print_row(f"  share within {100 * SAME_BAR:.0f} cm", float(np.mean(distances < SAME_BAR)))
    rows = (
        f"{song}\t{move}\t{bar}\t{100 * a:.1f}\t{100 * b:.1f}"
        for (song, move, bar), a, b in zip(names, to_training, to_library, strict=True)
    )
    table.write_text("\n".join(["song\tphrase\tbar\tcm to training\tcm to library", *rows, ""]))
    print(f"each bar: {table}")


def songs_in(folder: Path) -> dict[str, Analysis]:
    if len(paths := recordings_in(folder)) < 2:
        raise FileError(folder, "has fewer than two songs to measure on")
    return {str(path.relative_to(folder)): analyze(path) for path in paths}


def _speed(dance: Dance, label: str = "") -> float:
    """Of elbows, hands, knees and feet, in the sections with a label, or in all."""
    speed = q.length(np.diff(forward(dance.dancers[0])[0][:, LIMBS], axis=0)).mean((1, 2))
    parts = [speed[round(FPS * part.start) : round(FPS * part.end)] for part in dance.sections if label in part.label]
    return FPS * np.concatenate(parts).mean()


def _apart(one: Dance, other: Dance) -> float:
    """Centimetres RMS between the joints, about the hips."""
    a, b = (places[:, SEEN] - places[:, :1] for places in (forward(dance.dancers[0])[0] for dance in (one, other)))
    return 100 * np.sqrt(np.square(a - b).sum(2).mean())


def _generated_share(dance: Dance, library: MoveLibrary) -> float:
    moves = LibraryWithPhrases(library, dance.phrases)
    danced = [choice for choice in dance.plan if moves[choice.move].role == "dance"]
    return np.average([c.move in moves.phrases for c in danced], weights=[len(c.counts) for c in danced])


def print_spread(name: str, figures: Iterable[float]) -> None:
    print_row(name, *np.percentile(list(figures), [0, 50, 100]))


def print_row(name: str, *cells: float | str) -> None:
    print(f"{name:64}", *(f"{cell:>12}" if isinstance(cell, str) else f"{cell:12.2f}" for cell in cells), flush=True)
