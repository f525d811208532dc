"""Doubt about a song's style: which other style it may be, and which moves look right in both."""

from collections.abc import Mapping, Sequence

from banwu.library.move import Move
from banwu.terms import SOFT_STYLES, Style

CLOSE_CALL = 0.5  # share of the first style's likelihood, above which the second is a candidate too


def rival_style(styles: Sequence[Style], likelihoods: Mapping[Style, float], *, driving: bool) -> Style | None:
    """The style that the music may have instead of the first of `styles`, which are those allowed, likeliest first.

    A driving beat casts doubt on a soft style, however sure the network was.
    """
    first, *others = styles
    possible = [style for style in others if likelihoods.get(style, 0) > 0]
    if driving and first in SOFT_STYLES:
        return next((style for style in possible if style not in SOFT_STYLES), None)
    if possible and likelihoods[possible[0]] > CLOSE_CALL * likelihoods.get(first, 0):
        return possible[0]
    return None


def suits_both(move: Move, style: Style, rival: Style) -> bool:
    matches = (style in move.styles, rival in move.styles)
    return any(matches) if move.character == "plain" else all(matches)
