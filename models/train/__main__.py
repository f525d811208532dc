"""Train the shipped models, or evaluate them. Stop it at any time: run again, and it carries on."""

import argparse
from pathlib import Path

import torch

from . import evaluate
from .form import scores, weights
from .places import Places
from .recorded import make_game_set, make_recorded_sets
from .rhythm import train_rhythm
from .ship import ship
from .style import train_style
from .synthetic.sets import make_test_sets, make_training_sets


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.train", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds music/ and midi/")
    parser.add_argument("work", type=Path, help="a folder for downloads, clips and checkpoints (5 GB)")
    parser.add_argument("--evaluate", action="store_true", help="only measure the shipped models on the test split")
    arguments = parser.parse_args()
    places = Places(arguments.data, arguments.work)
    for folder in ("music/gtzan", "music/waltz", "music/songs", "midi/pop909", "midi/rwc"):
        if not (places.data / folder).is_dir():
            parser.error(f"{places.data / folder} is missing: see docs/training.md")
    torch.set_num_threads(1)  # the same sums in the same order, whatever the machine's cores

    make_recorded_sets(places)
    make_test_sets(places)
    if not arguments.evaluate:
        make_game_set(places)
        make_training_sets(places)
        ship(places, train_rhythm(places), train_style(places))
        weights.fit(places)
    evaluate.report(places)
    scores.report(places)


main()
