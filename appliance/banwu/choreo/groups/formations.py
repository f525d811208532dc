"""Where each dancer stands in each section. The audience is at +Z."""

from typing import Literal

from banwu.choreo.plan import Place
from banwu.terms import Label, Section

Formation = Literal["line", "v", "arc"]

SHORTEST_ARC = 12.0  # seconds; in less there is only time to walk in and out
_FORMATIONS: dict[Label, Formation] = {
    "intro": "line", "verse": "line", "chorus": "v", "bridge": "arc", "interlude": "arc", "outro": "v",
}  # fmt: skip

# The lead's mark, then those of the three ranks on the left; the right mirrors them. Each rank keeps a lane of its own
# in every formation, so that the room sees everybody and no paths cross. Neighbours stand at different depths, since
# lanes are narrower than two outstretched arms.
_MARKS: dict[Formation, tuple[Place, ...]] = {
    "line": ((0, 0.4), (0.95, -0.85), (1.85, 0.15), (2.75, -0.85)),
    "v": ((0, 0.7), (0.9, -0.2), (1.9, -1.05), (2.95, -1.9)),
    "arc": ((0, 0), (0.95, -1.45), (1.9, -0.55), (2.7, 0.5)),
}
_SOLO_MARKS: dict[Label, Place] = {
    "intro": (0, -0.3), "verse": (0.45, -0.2), "chorus": (0, 0.35),
    "bridge": (-0.4, 0), "interlude": (-0.5, 0.1), "outro": (0, 0.2),
}  # fmt: skip


def rank(dancer: int) -> int:
    """0 for the lead, then 1, 1, 2, 2, 3, 3."""
    return (dancer + 1) // 2


def side(dancer: int) -> int:
    """1 on the left of the lead and -1 on the right."""
    return 1 if dancer % 2 else -1


def formation(section: Section) -> Formation:
    usual = _FORMATIONS[section.label]
    return "v" if usual == "arc" and section.end - section.start < SHORTEST_ARC else usual


def mark(section: Section, dancer: int, dancers: int) -> Place:
    if dancers == 1:
        return _SOLO_MARKS[section.label]
    x, z = _MARKS[formation(section)][rank(dancer)]
    off_centre = 0.45 if dancers % 2 == 0 else 0  # an even group has one more on the left
    return side(dancer) * x - off_centre, z
