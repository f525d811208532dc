"""How much a generator knows of people's dancing, by routines that it has not seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from banwu.choreo.generate.cue import plain_cue
from banwu.choreo.generate.joints import IS_POSITION, to_points, traces_of
from banwu.choreo.generate.network import KEYS
from banwu.choreo.planning.poses import centred
from banwu.library.move import MoveLibrary

from .lessons import Lesson
from .net import Generator
from .resume import load_shipped

NOISE = 2.0  # against the spread of the training poses, so that much must be filled in from what the network knows


@torch.no_grad()
def restoring_errors(generator: Path, people: MoveLibrary) -> np.ndarray:
    """[moves]: centimetres RMS between each phrase's joints and those restored from its key poses under noise."""
    network = Generator()
    load_shipped(network, generator)
    cues, previous, phrases = [], [], []
    for move in people.moves:
        cue = replace(plain_cue((move.meters[0], move.styles[0], "verse"), move.own_tempo), size=0.5)
        rig = Lesson(cue, move, False, 0, (move.first_frame, False)).rig(people)
        cues.append(cue.vector())
        previous.append(traces_of(centred(rig[:1]))[0])
        phrases.append(to_points(traces_of(rig)))
    told, before, points = (torch.from_numpy(np.array(values, np.float32)) for values in (cues, previous, phrases))

    torch.manual_seed(0)
    keys = network.standardised(points)[..., KEYS]
    restored = network(keys + NOISE * torch.randn_like(keys), torch.full((len(keys), 1), NOISE), told, before)
    wrong = (restored * network.spread + network.mean - points)[:, IS_POSITION]
    return 100 * (3 * wrong.square().mean((1, 2))).sqrt().numpy()
