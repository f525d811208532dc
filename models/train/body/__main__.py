"""Train the body's networks on captured dances, write them to models/banwu_models, and measure them."""

import argparse
from pathlib import Path

import numpy as np

from banwu.files import replacing
from banwu.library.authoring.body import between, network
from banwu.library.renditions import MANNERS

from ..places import SHIPPED
from .captures import SETS, CountedCapture, read_all
from .evaluate import report
from .learning import fit_sizes, learn_between, learn_posing
from .lessons import Lessons, phrases_of


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.train.body", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds mocap/")
    parser.add_argument("--evaluate", action="store_true", help="only measure the shipped networks")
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
    both_ways = [*training, *(capture.mirrored() for capture in training)]
    on_counts = Lessons.of(phrases_of(both_ways, every=1))
    on_half_counts_too = Lessons.of(phrases_of(both_ways, every=0.5))  # twice the lessons in how a trunk swings
    weights = dict(fit_sizes(on_counts))
    for index in range(between.NETWORKS):
        weights |= learn_between(on_half_counts_too, index)
    for manner in range(MANNERS):
        weights |= learn_posing(on_counts, manner)
    with replacing(SHIPPED / network.FILE) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **{name: values.astype(np.float16) for name, values in weights.items()})


main()
