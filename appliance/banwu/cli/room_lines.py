"""A hub's rooms as lines for a terminal."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

HEADINGS = ("Room", "Last contact", "Version", "Pack", "Styles", "Show")


def room_lines(rooms: list[dict[str, Any]]) -> Iterator[str]:
    """A line for each room, with its problems and pending changes beneath it."""
    from rich.cells import cell_len, set_cell_size  # a Chinese character takes two columns

    if not rooms:
        yield "No room has called this box"
        return
    rows = [[printable(cell) for cell in _cells(room)] for room in rooms]
    widths = [max(map(cell_len, column)) for column in zip(HEADINGS, *rows, strict=True)]
    yield "  ".join(map(set_cell_size, HEADINGS, widths)).rstrip()
    for room, cells in zip(rooms, rows, strict=True):
        yield "  ".join(map(set_cell_size, cells, widths)).rstrip()
        for remark in _remarks(room):
            yield f"  {printable(remark)}"


def printable(text: str) -> str:
    """A song's title or another box's words must not steer the terminal."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def _cells(room: dict[str, Any]) -> list[str]:
    show = "SILENT" if room["is_silent"] else room["mode"]
    if room["song"]:
        show += f": {room['song']}"
    styles = f"always {room['forced_style']}" if room["forced_style"] else ",".join(room["styles"])
    contact = f"{timedelta(seconds=room['seconds_since_contact'])} ago"
    return [room["name"], contact, room["version"], room["pack"], styles, show]


def _remarks(room: dict[str, Any]) -> Iterator[str]:
    for problem in room["problems"]:
        yield f"PROBLEM  {problem['what']['en']}"
        yield f"         {problem['fix']['en']}"
    if room["rooms_own"]:
        yield f"Its own  {', '.join(room['rooms_own'])}"
    if room["is_pending"]:
        yield f"Pending  a change, after which its styles are {','.join(room['wanted_styles'])}"
