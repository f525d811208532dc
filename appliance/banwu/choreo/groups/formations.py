"""Where each dancer stands in each section. The audience is at +Z."""

from typing import Literal

from banwu.choreo.plan import Place
from banwu.terms import Label, Section

Formation = Literal["line", "v", "circle"]

SHORTEST_CIRCLE = 12.0  # seconds; in less there is only time to walk in and out
_FORMATIONS: dict[Label, Formation] = {
    "intro": "line", "verse": "line", "chorus": "v", "bridge": "circle", "interlude": "circle", "outro": "v",
}  # fmt: skip

# The lead's mark, then those of the three ranks on the left; the right mirrors them. Each rank's marks lie near each
# other, so that a change takes about eight counts, and nobody stands in front of the lead.
_MARKS: dict[Formation, tuple[Place, ...]] = {
    "line": ((0, 0.3), (0.95, -0.75), (1.9, -0.75), (2.85, -0.75)),
    "v": ((0, 0.6), (0.95, -0.2), (1.8, -1.0), (2.65, -1.8)),
    "circle": ((0, -0.3), (1.35, 0.7), (1.75, -0.75), (0.8, -1.8)),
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
    return "v" if usual == "circle" and section.end - section.start < SHORTEST_CIRCLE else usual


def mark(section: Section, dancer: int, dancers: int) -> Place:
    if dancers == 1:
        return _SOLO_MARKS[section.label]
    x, z = _MARKS[formation(section)][rank(dancer)]
    off_centre = 0.45 if dancers % 2 == 0 else 0  # an even group has one more on the left
    return side(dancer) * x - off_centre, z
