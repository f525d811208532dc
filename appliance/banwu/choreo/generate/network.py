"""Running the graph network. Asked once, it would give the mean of all dances; so it refines a random latent."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from banwu.choreo.generate.cue import CUE_SIZE, Cue
from banwu.choreo.generate.joints import POINTS, TRACES
from banwu.errors import BanwuError
from banwu.library.move import MoveLibrary
from banwu.library.pack import GENERATOR
from banwu.music.hearing import networks

FORMAT = "1"  # of the inputs and outputs; a model's metadata has it, and the id of its music encoder
KEYS = slice(None, None, 2)  # the points that the latent has: one each half step
LATENT_SHAPE = (TRACES, len(range(POINTS)[KEYS]))
INPUTS = {"latent": LATENT_SHAPE, "noise": (1,), "cue": (CUE_SIZE,), "previous": (TRACES,)}  # of each draft
MOST_NOISE, LEAST_NOISE = 30.0, 0.7  # against the spread of the training poses
PASSES = 10
BOLDNESS = 0.15, 0.65  # by which each pass enlarges gestures, in the smallest and biggest music, lest they fade


class Network:
    def __init__(self, model: bytes) -> None:
        try:
            self._session = networks.session(model)
        except Exception as error:  # onnxruntime's errors share no base of their own
            raise BanwuError(f"the pack's {GENERATOR} is damaged: {error}") from error
        stamp = self._session.get_modelmeta().custom_metadata_map
        inputs = {given.name: tuple(given.shape[1:]) for given in self._session.get_inputs()}
        if (stamp.get("format"), inputs) != (FORMAT, INPUTS):
            raise BanwuError(f"the pack's {GENERATOR} is not a banwu generator of format {FORMAT}: train it again")
        self._encoder = stamp.get("encoder")

    def draw(self, cue: Cue, previous: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """[count, TRACES, POINTS]: phrases that could follow the pose `previous` [TRACES], each from its own latent."""
        if cue.encoder != self._encoder:  # it has learnt to do without, so that a pack outlives the style network
            cue = replace(cue, embedding=np.zeros_like(cue.embedding))
        latent = MOST_NOISE * rng.standard_normal((count, *LATENT_SHAPE), np.float32)
        told = {"cue": np.tile(cue.vector(), (count, 1)), "previous": np.tile(previous.astype(np.float32), (count, 1))}
        for noise, left in pairwise([*np.geomspace(MOST_NOISE, LEAST_NOISE, PASSES).tolist(), 0]):
            level = np.full((count, 1), noise, np.float32)
            keys, points = self._session.run(None, {"latent": latent, "noise": level, **told})
            keys += np.interp(cue.size, (0, 1), BOLDNESS) * (keys - keys.mean(2, keepdims=True))
            latent = keys + (latent - keys) * (left / noise)
        return points


def network_of(library: MoveLibrary) -> Network:
    """A pack's own network, or else the shipped one."""
    return _loaded(library.generator)


@lru_cache(maxsize=1)
def _loaded(model: bytes) -> Network:
    return Network(model or networks.model_bytes(GENERATOR))
