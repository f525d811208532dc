from pathlib import Path

import click

from banwu.cli.moves.generate import from_option, generate, keep, phrases_in
from banwu.cli.moves.importing import import_moves
from banwu.cli.moves.packs import COMMANDS
from banwu.cli.moves.pinning import pin
from banwu.cli.options.box import state_option
from banwu.cli.options.export import chosen_moves, fps_option, pack_option
from banwu.errors import FileError

LISTED = (
    *("name", "family", "role", "meters", "styles", "sections", "genres", "words"),
    *("counts", "tempo", "vigour", "artistry", "travel"),
)


@click.group()
def moves() -> None:
    """See, import, generate, sign and install moves."""


@moves.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a move, a line each.")
@from_option
@pack_option
@state_option
def list_moves(as_json: bool, source: Path | None, packs: tuple[Path, ...], state: Path) -> None:
    """List the moves with their tags."""
    import msgspec

    for move in (phrases_in(source) if source else chosen_moves(packs, state)).moves:
        if as_json:
            click.echo(msgspec.json.encode({field: getattr(move, field) for field in LISTED}).decode())
        else:
            listed = [" ".join(words) for words in (move.meters, move.styles, move.sections, move.genres)]
            tags = "; ".join(words for words in (*listed, ", ".join(move.words)) if words)
            click.echo(f"{move.name:28} {move.role:8} {move.counts:2} counts  {tags}")


@moves.command()
@click.argument("name")
@click.option("-o", "--output", metavar="OUT", type=Path, help="Its suffix picks the format.  [default: ./NAME.png]")
@click.option("--tempo", type=click.FloatRange(30, 240), help="Counts a minute.  [default: its own, or 110]")
@from_option
@pack_option
@state_option
@fps_option
def preview(
    name: str,
    output: Path | None,
    tempo: float | None,
    source: Path | None,
    packs: tuple[Path, ...],
    state: Path,
    fps: int,
) -> None:
    """Draw one move and its mirror image, or export them."""
    from banwu.choreo.previews import preview_move
    from banwu.stage.export import export

    output = output or Path(f"{Path(name).name}.png")
    export(preview_move(phrases_in(source, [name]) if source else chosen_moves(packs, state), name, tempo), output, fps)
    click.echo(click.format_filename(output))


@moves.command()
@click.option("-o", "--output", metavar="PNG", type=Path, default="poses.png", show_default=True)
@click.option("--pack", metavar="DIR", type=Path, help="Also draw the poses that this folder of moves defines.")
def poses(output: Path, pack: Path | None) -> None:
    """Draw the named poses that moves are written with."""
    from banwu.files import replacing
    from banwu.library.authoring.pose_book import held_poses
    from banwu.library.pack import definitions_of
    from banwu.stage.pose_sheet import write_pose_sheet

    if output.suffix.lower() != ".png":
        raise FileError(output, "must be a .png")
    tables = held_poses(definitions_of(pack))
    with replacing(output) as scratch:
        write_pose_sheet(tables, scratch)
    click.echo(click.format_filename(output))


for command in (import_moves, pin, generate, keep, *COMMANDS):
    moves.add_command(command)
