"""How much each feature counts. `models/train/form` fits these."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from banwu.music.form.network import Network


class Weights(msgspec.Struct, frozen=True):
    boundary: dict[str, float]
    chorus: dict[str, float]


class FormModel(msgspec.Struct, frozen=True):
    from_audio: Weights
    with_lyrics: Weights
    network: Network


@cache
def shipped() -> FormModel:
    return msgspec.json.decode((files("banwu_models") / "form.json").read_bytes(), type=FormModel)


def weigh(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    return np.sum([weights[name] * values for name, values in features.items()], axis=0)
