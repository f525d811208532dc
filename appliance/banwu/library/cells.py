"""Counting a library's moves by cell. A cell is one meter, style and section, such as a rock chorus in 4/4."""

from collections import Counter
from collections.abc import Iterable
from itertools import product

from banwu.library.move import Move
from banwu.terms import Label, Meter, Style

Cell = tuple[Meter, Style, Label]
THIN = 8  # moves in a cell, below which a song's sections repeat them


def count_cells(moves: Iterable[Move]) -> Counter[Cell]:
    dances = (move for move in moves if move.role == "dance")
    return Counter(cell for move in dances for cell in product(move.meters, move.styles, move.sections))
