"""Train the models that hear, or evaluate them. Stop it at any time: run again, and it carries on."""

import argparse
from pathlib import Path

import torch

from . import evaluate, rhythm, ship
from .form import scores, weights
from .places import SHIPPED, Places
from .recorded import make_recorded_clips
from .recordings import FOLDERS
from .style import train_style
from .synthetic.sets import make_test_sets, make_training_sets

NEEDED = (*(f"music/{folder}" for folder in FOLDERS), "music/songs", "midi/pop909", "teachers")


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.train", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds music/, midi/ and teachers/")
    parser.add_argument("work", type=Path, help="a folder for downloads, clips and checkpoints (5 GB)")
    parser.add_argument("--start-from", metavar="FILE", type=Path, help="a rhythm.onnx to use as the first network")
    parser.add_argument("--evaluate", action="store_true", help="only measure the shipped models")
    parser.add_argument("--split", choices=("test", "validation"), default="test", help="what to measure on")
    arguments = parser.parse_args()
    places = Places(arguments.data, arguments.work)
    for folder in NEEDED:
        if not (places.data / folder).is_dir():
            parser.error(f"{places.data / folder} is missing: see docs/training.md")
    if arguments.start_from and not arguments.start_from.is_file():
        parser.error(f"{arguments.start_from} is not a file")
    torch.set_num_threads(1)  # the same sums in the same order, whatever the machine's cores
    places.work.mkdir(parents=True, exist_ok=True)

    if not arguments.evaluate:
        train(places, arguments.start_from)
    make_recorded_clips(places, arguments.split)
    make_test_sets(places)
    evaluate.report(places, SHIPPED, arguments.split)
    if arguments.split == "test":
        scores.report(places)


def train(places: Places, start: Path | None) -> None:
    make_recorded_clips(places, "train")
    make_training_sets(places)
    ship.export_style(places, train_style(places))
    first = rhythm.first_network(places, start)
    recorded = rhythm.labelled_recordings(places, first)
    ship.export_rhythm(places, rhythm.train_rhythm(places, first, recorded))
    ship.export_live_rhythm(places, rhythm.train_live_rhythm(places, first, recorded))
    ship.ship(places)
    weights.fit(places)


main()
