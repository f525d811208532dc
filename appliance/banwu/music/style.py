"""A song's style, and the embedding of any span of it."""

from functools import cache

import numpy as np

from banwu.music.analysis import Prototypes
from banwu.music.hearing import networks
from banwu.music.hearing.features import pool
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.terms import STYLES, Meter, Style
from banwu.vectors import unit

# Each style's usual tempo in beats a minute, and the deviation of its logarithm. The network hears too short a
# stretch to be sure of the tempo.
TEMPI: dict[Style, tuple[float, float]] = {
    "lyrical": (84, 0.3),
    "energetic": (124, 0.17),
    "tender": (76, 0.4),
    "rock": (124, 0.3),
    "rap": (96, 0.17),
}
# A style's odds at an unusual tempo, against 1 more at its usual one. A tempo may be heard at double or half, so it
# counts for little. It counts for more with the first network, to which a ballad's loud chorus sounds like rock.
UNUSUAL_TEMPO, FIRST_UNUSUAL_TEMPO = 3.0, 0.2
ONE_IN_A_BAR = 130  # beats a minute; faster threes are felt as one slow beat


def style_scores(hearing: Hearing, tempo: float = 0, meter: Meter = "4/4") -> dict[Style, float]:
    """The likelihood of each style, likeliest first, for a song at `tempo` beats a minute (0: it has none).

    Loud music counts most; talk and silence hardly at all.
    """
    loudness = pool(10 ** (hearing.loudness / 20), networks.STYLE_STRIDE)
    centres = (np.arange(len(loudness)) + 0.5) / networks.STYLE_FPS
    music = np.interp(centres * COARSE_FPS, np.arange(len(hearing.music)), hearing.music)
    scores = np.average(hearing.style, axis=0, weights=np.minimum(loudness, 1) * (music + 0.01))
    if meter != "4/4" and tempo > ONE_IN_A_BAR:
        tempo /= 3
    if tempo:
        usual, deviation = np.array([TEMPI[style] for style in STYLES]).T
        unusual = FIRST_UNUSUAL_TEMPO if hearing.style_model == networks.FIRST_STYLE_MODEL else UNUSUAL_TEMPO
        scores = scores * (unusual + np.exp(-0.5 * (np.log(tempo / usual) / deviation) ** 2))
    return {STYLES[index]: float(scores[index] / scores.sum()) for index in np.argsort(-scores, kind="stable")}


def embed(hearing: Hearing, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Unit embeddings [spans, EMBEDDING_SIZE] of the spans between `starts` and `ends`, in seconds."""
    count = len(hearing.embedding)
    first = np.clip(np.rint(np.asarray(starts) * networks.STYLE_FPS).astype(int), 0, count - 1)
    last = np.clip(np.rint(np.asarray(ends) * networks.STYLE_FPS).astype(int), first + 1, count)
    totals = np.cumsum(np.pad(hearing.embedding, ((1, 0), (0, 0))), axis=0, dtype=np.float64)
    return unit(totals[last] - totals[first]).astype(np.float32)


@cache
def prototypes(style_model: str | None = None) -> Prototypes:
    """Those of the style network with this id: by default, of the one that hears songs today."""
    style_model = style_model or networks.model_id(networks.STYLE)
    return Prototypes(style_model, networks.prototype_table(style_model))
