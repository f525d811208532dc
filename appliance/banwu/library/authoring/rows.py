"""A row of a written move: one cell a count.

`a,b` splits a count evenly, `-` holds, `.` passes through, `@name` is a named row, `~` answers all before it with its
mirror image, and `|` is a bar line for the eye.
"""

from dataclasses import dataclass, replace

from banwu.library.authoring.move_file import MOST_COUNTS, Names

HOLD, PASS = "-", "."
MOST_PER_COUNT = 4
DEEPEST = 8  # named rows within named rows


@dataclass(frozen=True)
class Keyframe:
    count: float
    cell: str
    mirrored: bool

    def parts(self) -> list[tuple[str, bool]]:
        """The names in `a+R.b`, and for each whether it is on the right side."""
        return [
            (part[2:] if part.startswith(("l.", "r.")) else part, part.startswith("r.") != self.mirrored)
            for part in self.cell.split("+")
        ]


Cells = list[tuple[str, bool]]  # for each count, its text and whether it is mirrored


def read_row(row: str, named: Names[str], depth: int = 0) -> Cells:
    if depth > DEEPEST:
        raise ValueError("a named row includes itself")
    cells: Cells = []
    for word in row.lower().replace("|", " ").split():
        if word == "~":
            cells += [(text, not mirrored) for text, mirrored in cells]
        elif word.startswith("@"):
            cells += read_row(named[word[1:]], named, depth + 1)
        elif word.count(",") >= MOST_PER_COUNT:
            raise ValueError(f"{word!r} splits a count in more than {MOST_PER_COUNT}")
        else:
            cells.append((word, False))
        if len(cells) > MOST_COUNTS:
            raise ValueError(f"it is longer than {MOST_COUNTS} counts")
    if not cells:
        raise ValueError("it is empty")
    return cells


def keys_of(cells: Cells, counts: int, loops: bool) -> list[Keyframe]:
    """The row repeated to fill the move; for a loop, also through the rounds before and after."""
    if counts % len(cells):
        raise ValueError(f"its {len(cells)} counts do not divide the move's {counts}")
    keys = []
    for count in range(-2 * counts, 2 * counts + 1) if loops else range(counts):
        text, mirrored = cells[count % len(cells)]
        parts = text.split(",")
        keys += [Keyframe(count + at / len(parts), part, mirrored) for at, part in enumerate(parts) if part != PASS]
    return keys


def with_holds(keys: list[Keyframe]) -> list[Keyframe]:
    """Each hold replaced by the key that it holds."""
    held: list[Keyframe] = []
    for key in keys:
        if key.cell != HOLD:
            held.append(key)
        elif held:
            held.append(replace(held[-1], count=key.count))
    if not held:
        raise ValueError("it names no pose")
    return held
