"""Train the network of the `generate` selector. Stop it at any time: run again, and it carries on."""

import argparse
from dataclasses import replace
from pathlib import Path

import torch

from banwu.errors import BanwuError
from banwu.files import replacing
from banwu.library.pack import GENERATOR, STARTER, load_packs

from ..places import SHIPPED, Places
from . import ablation, evaluate
from .course import Course
from .learning import Recipe
from .songs import free_songs, own_songs

STEPS, ABLATION_STEPS = 9000, 1000
ABLATIONS = (
    Recipe("whole", ABLATION_STEPS),
    Recipe("no graph", ABLATION_STEPS, messages=False),
    Recipe("no continuity", ABLATION_STEPS, continuity=0),
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.train.generator", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds midi/ and music/; with --pack, your own songs")
    parser.add_argument("work", type=Path, help="a folder for downloads, lessons and checkpoints (5 GB)")
    parser.add_argument("--pack", type=Path, help=f"learn from this pack too, and write its own {GENERATOR}")
    parser.add_argument("--alone", action="store_true", help="with --pack, leave out the starter moves")
    parser.add_argument("--steps", type=int, default=STEPS, help=f"default: {STEPS}")
    parser.add_argument("--evaluate", metavar="SONGS", type=Path, help="only measure it, on this folder of other songs")
    parser.add_argument("--ablate", metavar="SONGS", type=Path, help="only compare short runs with parts left out")
    given = parser.parse_args()
    if given.steps < 1 or (given.alone and not given.pack):
        parser.error("--steps must be 1 or more, and --alone needs --pack")
    if not (needed := given.data if given.pack else given.data / "midi/pop909").is_dir():
        parser.error(f"{needed} is missing: see docs/training.md")
    torch.set_num_threads(1)  # the same sums in the same order, whatever the machine's cores
    try:
        run(given)
    except BanwuError as error:
        raise SystemExit(f"Error: {error}") from error


def run(given: argparse.Namespace) -> None:
    library = load_packs([STARTER] * (not given.alone) + [given.pack] * bool(given.pack))
    songs = own_songs(given.data, given.work) if given.pack else free_songs(Places(given.data, given.work))
    course = Course.of(library, dict(songs), given.work)
    if given.evaluate:
        evaluate.report(library, course, given.evaluate)
    elif given.ablate:
        models = {recipe.name: course.trained(recipe) for recipe in ABLATIONS}
        ablation.compare({name: replace(library, generator=model) for name, model in models.items()}, given.ablate)
    else:
        model = course.trained(Recipe(f"{given.steps} steps", given.steps))
        with replacing(path := (given.pack or SHIPPED) / GENERATOR) as scratch:
            scratch.write_bytes(model)
        print(f"wrote {path}")


main()
