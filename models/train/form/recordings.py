"""Real recordings with model-labelled sections. Their terms forbid training, so they only tune and test."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from banwu.music.hearing.hear import hear
from banwu.music.karaoke import lines, lrc, ultrastar
from banwu.music.timestamps import clock
from banwu.terms import LyricLine

from ..places import Places
from .reference import Reference, cached_hearing

# The features and the constants of `banwu.music.form` are chosen with these in view.
TUNING = (
    "dead-smiling-pirates-i",
    "jonathan-coulton-big-bad-world-one",
    "jonathan-coulton-code-monkey",
    "jonathan-coulton-i-feel-fantastic",
    "kobzx2z-mes-larmes",
    "los-rombos-fantasma",
    "yuanan-j-a-r-miedo",
)
# These are only ever reported on.
TEST = (
    "fairy-bot-orchestra-heaven-cant-wait",
    "jonathan-coulton-chiron-beta-prime",
    "jonathan-coulton-furry-old-lobster",
    "jonathan-coulton-mr-fancy-pants",
    "le-nez-tordu-de-bonne-humeur",
    "pornophonique-space-invaders",
    "raoul-de-qsm-le-royaume-des-glous-glous",
    "shearer-cant-stop-it-instrumental",
    "wasaru-seculaire-feat-nyme",
)
# Sections for the songs that come without any, model-labelled from their timed lyrics alone.
OWN_LABELS = Path(__file__).with_name("labels")


def recordings(places: Places, names: Sequence[str]) -> Iterator[Reference]:
    for name in names:
        yield _recording(places, name)


def _recording(places: Places, name: str) -> Reference:
    folder = places.data / "music/songs" / name
    own_labels = OWN_LABELS / f"{name}.sections"
    labels = own_labels if own_labels.exists() else folder / "song.sections"
    rows = [row.split() for row in labels.read_text().splitlines()]
    return Reference(
        name=name,
        hearing=cached_hearing(places, name, lambda: hear(folder / "song.opus")),
        starts=np.array([float(start) for start, _, _ in rows]),
        chorus=np.array([label == "chorus" for _, _, label in rows]),
        lyrics=_lyrics(folder),
    )


def _lyrics(folder: Path) -> tuple[LyricLine, ...]:
    """A song with a table of lines gets them as plain LRC has them: with starts and no ends."""
    if (folder / "song.txt").exists():
        return lines.sung(ultrastar.parse((folder / "song.txt").read_text()))
    with (folder / "lines.csv").open() as file:
        rows = [f"[{clock(float(row['start_time']), 2)}]{row['lyrics_line']}" for row in csv.DictReader(file)]
    return lines.sung(lrc.parse("\n".join(rows)))
