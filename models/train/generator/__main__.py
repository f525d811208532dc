"""Train the network of the `generate` selector. Stop it at any time: run again, and it carries on."""

import argparse
from dataclasses import replace
from pathlib import Path

import torch

from banwu.errors import BanwuError
from banwu.files import replacing
from banwu.library.clip_file import save_clip
from banwu.library.grooves import is_groove
from banwu.library.pack import GENERATOR, GROOVES, STARTER, load_packs

from ..places import SHIPPED, Places
from . import ablation, evaluate
from .course import Course
from .grooves import make_grooves
from .learning import Recipe
from .people import RETARGETED, danced_by_people
from .songs import own_songs, training_songs
from .unseen import restoring_errors

STEPS, ABLATION_STEPS = 9000, 1000
ABLATIONS = (
    Recipe("whole", ABLATION_STEPS),
    Recipe("no graph", ABLATION_STEPS, messages=False),
    Recipe("no continuity", ABLATION_STEPS, continuity=0),
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.train.generator", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds midi/, mocap/ and music/; with --pack, your own songs"
    )
    parser.add_argument("work", type=Path, help="a folder for downloads, lessons and checkpoints (5 GB)")
    parser.add_argument("--pack", type=Path, help=f"learn from this pack too, and write its own {GENERATOR}")
    parser.add_argument("--alone", action="store_true", help="with --pack, leave out the starter moves")
    parser.add_argument("--steps", type=int, default=STEPS, help=f"default: {STEPS}")
    parser.add_argument("--start-from", metavar="FILE", type=Path, help=f"a {GENERATOR} to go on from")
    parser.add_argument("--grooves", action="store_true", help="only make the starter pack's grooves again")
    parser.add_argument("--evaluate", metavar="SONGS", type=Path, help="only measure it, on this folder of other songs")
    parser.add_argument("--ablate", metavar="SONGS", type=Path, help="only compare short runs with parts left out")
    given = parser.parse_args()
    if given.steps < 1 or (given.alone and not given.pack):
        parser.error("--steps must be 1 or more, and --alone needs --pack")
    if given.grooves and given.pack:
        parser.error("--grooves is for the starter pack; `banwu moves generate` drafts phrases for another")
    for needed in [given.data] if given.pack else [given.data / "midi/pop909", given.data / RETARGETED]:
        if not needed.is_dir():
            parser.error(f"{needed} is missing: see docs/training.md")
    if given.start_from and not given.start_from.is_file():
        parser.error(f"{given.start_from} is not a file")
    torch.set_num_threads(1)  # the same sums in the same order, whatever the machine's cores
    try:
        run(given)
    except BanwuError as error:
        raise SystemExit(f"Error: {error}") from error


def run(given: argparse.Namespace) -> None:
    library = load_packs([STARTER] * (not given.alone) + [given.pack] * bool(given.pack))
    people = None
    if not given.pack:  # the shipped network learns from people, and not from the grooves that it has made itself
        people = danced_by_people(given.data)
        library = replace(library, moves=tuple(move for move in library.moves if not is_groove(move)))
    if people and given.grooves:
        save_clip(make_grooves(library, people), GROOVES)
        print(f"wrote {GROOVES}")
        return
    songs = own_songs(given.data, given.work) if given.pack else training_songs(Places(given.data, given.work))
    course = Course.of(library, dict(songs), given.work, people)
    if given.evaluate:
        evaluate.report(library, course, given.evaluate)
        if people:
            errors = restoring_errors(SHIPPED / GENERATOR, danced_by_people(given.data, held_out=True))
            evaluate.print_spread(f"cm from each of {len(errors)} held-out phrases, once restored", errors)
    elif given.ablate:
        models = {recipe.name: course.trained(recipe) for recipe in ABLATIONS}
        ablation.compare({name: replace(library, generator=model) for name, model in models.items()}, given.ablate)
    else:
        name = f"{given.steps} more steps" if given.start_from else f"{given.steps} steps"
        model = course.trained(Recipe(name, given.steps, start=given.start_from))
        with replacing(path := (given.pack or SHIPPED) / GENERATOR) as scratch:
            scratch.write_bytes(model)
        print(f"wrote {path}")


main()
