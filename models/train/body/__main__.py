"""Train the body network on captured dances, write it to models/banwu_models, and measure it."""

import argparse
from pathlib import Path

import numpy as np

from banwu.files import replacing
from banwu.library.authoring.body import network

from ..places import SHIPPED
from .captures import SETS, CountedCapture, read_all
from .evaluate import report
from .learning import learn
from .lessons import Phrases

STEPS = 2000  # the score on the validation split gains no more after so many


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.train.body", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds mocap/")
    parser.add_argument("--evaluate", action="store_true", help="only measure the shipped network")
    parser.add_argument("--split", choices=("test", "validation"), default="test", help="what to measure on")
    arguments = parser.parse_args()
    for name in SETS:
        if not (arguments.data / "mocap" / name).is_dir():
            parser.error(f"{arguments.data / 'mocap' / name} is missing: see docs/training.md")

    captures = read_all(arguments.data / "mocap")
    if not arguments.evaluate:
        train(captures)
    report(network.shipped(), [capture for capture in captures if capture.split == arguments.split])


def train(captures: list[CountedCapture]) -> None:
    training = [capture for capture in captures if capture.split == "train"]
    lessons = Phrases.of([*training, *(capture.mirrored() for capture in training)], every=1)
    validation = Phrases.of([capture for capture in captures if capture.split == "validation"], every=2)
    weights = learn(lessons, validation, STEPS)
    with replacing(SHIPPED / network.FILE) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **{name: values.astype(np.float16) for name, values in weights.items()})


main()
