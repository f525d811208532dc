"""`banwu moves generate` and `banwu moves keep`."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import state_option
from banwu.cli.options.export import chosen_moves, pack_option
from banwu.errors import FileError
from banwu.terms import LABELS, METERS, STYLES, Label, Meter, Style

if TYPE_CHECKING:
    from banwu.library.generated import LibraryWithPhrases

ROWS_A_PICTURE = 12

from_option = click.option("--from", "source", metavar="DANCE", type=Path, help="Use this dance's generated phrases.")


@click.command()
@click.option("-o", "--output", metavar="DANCE", type=Path, default="drafts.dance", show_default=True)
@click.option("--meter", "meters", type=click.Choice(METERS), multiple=True, default=["4/4"], show_default=True)
@click.option("--style", "styles", type=click.Choice(STYLES), multiple=True, default=STYLES, help="[default: all]")
@click.option("--section", "sections", type=click.Choice(LABELS), multiple=True, default=LABELS, help="[default: all]")
@click.option("--thin", is_flag=True, help="Of those cells, only the ones that have few moves.")
@click.option("--count", type=click.IntRange(1), default=2, show_default=True, help="Phrases for each cell.")
@click.option("--tempo", type=click.FloatRange(50, 240), help="Counts a minute.  [default: the style's usual]")
@click.option("--seed", type=int, default=0, help="Another number gives other phrases.")
@pack_option
@state_option
def generate(
    output: Path,
    meters: tuple[Meter, ...],
    styles: tuple[Style, ...],
    sections: tuple[Label, ...],
    thin: bool,
    count: int,
    tempo: float | None,
    seed: int,
    packs: tuple[Path, ...],
    state: Path,
) -> None:
    """Draft new phrases with the network, and draw them on contact sheets."""
    from dataclasses import replace

    from banwu.choreo.generate.drafts import draft_phrases
    from banwu.library.cells import THIN, count_cells
    from banwu.stage.export import check_suffix, export

    if check_suffix(output) != ".dance":
        raise FileError(output, "must be a .dance, the one format that holds phrases; `banwu export` makes the others")
    library = chosen_moves(packs, state)
    filled = count_cells(library.moves if thin else ())
    cells = [cell for cell in dict.fromkeys(product(meters, styles, sections)) if filled[cell] < THIN]
    if not cells:
        click.echo(f"None of those cells has fewer than {THIN} moves.")
        return
    drafts = draft_phrases(library, cells, count, tempo, seed)
    export(drafts, output)
    click.echo(f"{click.format_filename(output)}: {len(drafts.phrases)} of {count * len(cells)} phrases")
    for page, first in enumerate(range(0, len(drafts.sections), ROWS_A_PICTURE), 1):
        picture = output.with_name(f"{output.stem}-{page}.png")
        export(replace(drafts, sections=drafts.sections[first : first + ROWS_A_PICTURE]), picture)
        click.echo(click.format_filename(picture))


@click.command()
@click.argument("source", metavar="DANCE", type=Path)
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--pack", metavar="DIR", required=True, type=Path, help="The pack's folder, new or not.")
def keep(source: Path, names: tuple[str, ...], pack: Path) -> None:
    """Save generated phrases of a dance as moves in a pack."""
    from banwu.files import make_folder
    from banwu.library.clip_file import clip_path, save_clip

    phrases = phrases_in(source, names).phrases
    for name in dict.fromkeys(names):
        path = clip_path(pack, name)
        make_folder(path.parent)
        save_clip(phrases[name][1], path)
        click.echo(click.format_filename(path))


def phrases_in(source: Path, wanted: Sequence[str] = ()) -> "LibraryWithPhrases":
    from banwu.choreo.control_file import load_dance
    from banwu.library.generated import LibraryWithPhrases

    with_phrases = LibraryWithPhrases.alone(load_dance(source).phrases)
    if not with_phrases.phrases:
        raise FileError(source, "has no generated phrases; `--selector generate` and `banwu moves generate` make them")
    unknown = [name for name in wanted if name not in with_phrases.phrases]
    if unknown:
        raise FileError(source, f"has no phrase named {unknown[0]!r}; `banwu moves list --from` has the names")
    return with_phrases
