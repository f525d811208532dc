"""The moves that come with banwu."""

from functools import cache

from banwu.library.move import MoveLibrary
from banwu.library.pack import STARTER, load_pack


@cache
def starter_moves() -> MoveLibrary:
    return load_pack(STARTER)
