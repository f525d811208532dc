"""The report of an import: what came in, what was dropped and why, and where the pack has too few moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import product
from pathlib import Path
from urllib.parse import quote

import numpy as np

from banwu.choreo.dance import Dance
from banwu.files import replacing
from banwu.library.capture.importer import Imported
from banwu.library.cells import THIN, Cell
from banwu.library.move import FRAMES_PER_COUNT, Move, MoveLibrary
from banwu.motion.legs import solve
from banwu.stage.contact_sheet import COUNTS, Row, draw_rows
from banwu.terms import BEATS_PER_BAR, LABELS, METERS, STYLES

SECONDS_A_ROW, MOST_ROWS = 20, 6  # of a capture's contact sheet

_PAGE = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>banwu import report</title><style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #30323d; max-width: 90rem; margin: 2rem auto; padding: 0 1rem }}
img {{ max-width: 100% }} td, th {{ padding: 0.1rem 0.8rem; text-align: right }} .thin {{ background: #fbd9d4 }}
</style><h1>Import report</h1><p>{summary}</p>{failures}
<h2>Moves in each cell of the pack</h2><p>Cells with fewer than {thin} are marked. They borrow from the nearest.</p>
<table>{cells}</table>{entries}
"""


@dataclass(frozen=True)
class ReportEntry:
    name: str
    source: str
    moves: int
    facts: str
    notes: list[str]


@dataclass(frozen=True)
class Failure:
    source: str
    cause: str
    alone: bool = True  # or else it is one of several captures in its file


def add_to_report(imported: Imported, name: str, source: str, folder: Path) -> ReportEntry:
    """Draw a capture's contact sheet into the report's folder, and describe it."""
    library, timing = imported.clip.library(), imported.timing
    seconds = len(imported.figure) / imported.figure.fps
    with replacing(folder / f"{name}.png") as scratch:
        draw_rows(_rows(library, min(int(seconds / SECONDS_A_ROW) + 1, MOST_ROWS)), scratch)
    kinds = Counter(_kind(move, timing.bar) for move in library.moves)
    cuts = ", ".join(_counted(count, kind) for kind, count in kinds.items())
    facts = f"{seconds:.1f} s, {timing.meter} at {timing.tempo:.0f}, {' '.join(library.moves[0].styles)}: {cuts}"
    dropped = [f"dropped {_counted(count, 'bar')}: {why}" for why, count in imported.dropped.most_common()]
    pins = [
        f"{pin.move} is pinned to {'the choruses of song' if pin.choruses else 'song'} {pin.song}"
        for pin in library.pins
    ]
    return ReportEntry(name, source, len(library.moves), facts, imported.notes + dropped + pins)


def _kind(move: Move, bar: int) -> str:
    if move.role != "dance":
        return move.role
    return "bar" if move.counts == bar else "phrase"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}s" if count > 1 else f"{count} {noun}"


def thin_cells(cells: Counter[Cell]) -> str:
    """One line about the meters that the pack has, or none where they have moves enough."""
    meters = [meter for meter in METERS if any(cell[0] == meter and count for cell, count in cells.items())]
    counts = [cells[cell] for cell in product(meters, STYLES, LABELS)]
    thin = sum(count < THIN for count in counts)
    if not thin:
        return ""
    return (
        f"In {' and '.join(meters)}, {thin} of {len(counts)} pairs of style and section have fewer than {THIN} moves. "
        "The report shows which."
    )


def summary(results: Sequence[ReportEntry | Failure]) -> str:
    entries = [result for result in results if isinstance(result, ReportEntry)]
    return f"Imported {len(entries)} of {len(results)} captures, as {sum(entry.moves for entry in entries)} moves."


def write_report(results: Sequence[ReportEntry | Failure], cells: Counter[Cell], folder: Path) -> Path:
    failures = [f"{result.source}: {result.cause}" for result in results if isinstance(result, Failure)]
    table = ["<tr><th>" + "".join(f"<th>{label}" for label in LABELS)]
    for meter, style in product(METERS, STYLES):
        counts = (cells[meter, style, label] for label in LABELS)
        table.append(f"<tr><th>{meter} {style}" + "".join(map(_table_cell, counts)))
    entries = (
        f"<h2>{escape(entry.name)}</h2><p>{escape(entry.source)}<br>{escape(entry.facts)}</p>{_list(entry.notes)}"
        f'<img loading="lazy" alt="Contact sheet" src="{quote(entry.name)}.png">\n'
        for entry in results
        if isinstance(entry, ReportEntry)
    )
    page = _PAGE.format(
        summary=summary(results),
        failures=f"<h2>Not imported</h2>{_list(failures)}" if failures else "",
        thin=THIN,
        cells="\n".join(table),
        entries="".join(entries),
    )
    with replacing(folder / "index.html") as scratch:
        scratch.write_text(page, "utf-8", "replace")
    return folder / "index.html"


def _rows(library: MoveLibrary, most: int) -> list[Row]:
    """Moves from all through the capture, at a count a second: of two bars where it has them."""
    sizes = [
        abs(move.counts - 2 * BEATS_PER_BAR[move.meters[0]]) + COUNTS * (move.role != "dance") for move in library.moves
    ]
    moves = [move for move, size in zip(library.moves, sizes, strict=True) if size == min(sizes)]
    rows: list[Row] = []
    for index in np.unique(((np.arange(most) + 0.5) * len(moves) / most).astype(int)):
        move = moves[index]
        counts = tuple(range(1, move.counts + 1))
        dance = Dance(
            duration=counts[-1],
            fps=FRAMES_PER_COUNT,
            dancers=(solve(library.rig(move)),),
            tempo=60,
            meter=move.meters[0],
            style=move.styles[0],
            beats=counts,
            downbeats=(),
            sections=(),
            lyrics=(),
            plan=(),
        )
        rows.append((move.name.removeprefix(move.family + "-"), dance, counts[:COUNTS]))
    return rows


def _table_cell(moves: int) -> str:
    return f"<td class=thin>{moves}" if moves < THIN else f"<td>{moves}"


def _list(lines: Sequence[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(line)}" for line in lines) + "</ul>"
