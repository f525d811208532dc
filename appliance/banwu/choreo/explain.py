"""A dance's plan as text, so that a person can see why each move was chosen."""

from banwu.choreo.dance import Dance
from banwu.choreo.plan import NEAR, Choice


def explain_plan(dance: Dance) -> str:
    """The lead's choices under their sections, a line each, with the reason and the costs."""
    lines = [f"{dance.style}, {dance.meter}, " + (f"{dance.tempo:.1f} BPM" if dance.tempo else "no steady beat")]
    sections = list(dance.sections)
    for choice in (choice for choice in dance.plan if not choice.dancer):
        while sections and sections[0].start <= choice.start + NEAR:
            lines.append(sections.pop(0).label)
        lines.append(_line(choice))
    return "\n".join(lines)


def _line(choice: Choice) -> str:
    move = choice.move + (" (mirrored)" if choice.mirrored else "")
    costs = "".join(f"  {name} {cost:.2f}" for name, cost in choice.costs.items())
    return (
        f"{choice.start:8.2f} s  {move:36} {len(choice.counts):2} counts  {choice.reason}{':' if costs else ''}{costs}"
    )
