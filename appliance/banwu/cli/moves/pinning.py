"""`banwu moves pin`."""

from pathlib import Path

import click

from banwu.cli.options.box import state_option


@click.command()
@click.argument("song", type=Path)
@click.argument("names", metavar="MOVE...", nargs=-1, required=True)
@click.option("--pack", metavar="DIR", required=True, type=Path, help="The pack's folder, new or not.")
@click.option("--start", metavar="SECONDS", type=click.FloatRange(0), help="Begin on the bar line nearest to this.")
@click.option("--chorus", "choruses", is_flag=True, help="Dance them only in the choruses.")
@state_option
def pin(song: Path, names: tuple[str, ...], pack: Path, start: float | None, choruses: bool, state: Path) -> None:
    """Always dance these written moves to SONG, in turn and round again."""
    from banwu.box.decisions.store import Store
    from banwu.box.labelling import decided_for_file
    from banwu.box.songs.song_file import SongFile
    from banwu.importing.written_pins import pin_written_moves

    if choruses and start is not None:
        raise click.UsageError("give --start or --chorus: a chorus's moves start with each chorus")
    labels = decided_for_file(SongFile(song), Store(state)).labels
    made, path = pin_written_moves(pack, names, song, labels, choruses, start or 0.0)
    place = "in each chorus" if choruses else f"from {made.counts[0]:.2f} s"
    click.echo(f"Pinned {place}, at {made.tempo:.0f} counts a minute: {click.format_filename(path)}")
