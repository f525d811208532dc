from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import config_option, settings_of, state_option

if TYPE_CHECKING:
    from banwu.box.decisions.history import Version


@click.command()
@click.argument("song", required=False, type=Path)
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, show_default=True, help="List this many values.")
@click.option(
    "--restore", "numbers", metavar="N", type=click.IntRange(1, 1 << 62), multiple=True, help="Bring value N back."
)
@click.option("--merge", "backup", metavar="FILE", type=Path, help="Take in a backup, or another box's labels.sqlite.")
@state_option
@config_option
def history(
    song: Path | None, limit: int, numbers: tuple[int, ...], backup: Path | None, state: Path, config: Path | None
) -> None:
    """List the values that labels, takes and settings have had, and bring one back.

    The newest come first, and a star marks those that are in force. With SONG, only that song's are listed.
    """
    from banwu.box.decisions.history import bring_back, versions
    from banwu.box.decisions.store import merge_file
    from banwu.box.songs.label_sheet import decided_for_named, named_song

    settings = settings_of(state, config)
    store = settings.store
    if backup:
        click.echo(f"Merged {click.format_filename(backup)}: {merge_file(backup, store)} records were new")
        settings.refresh()
    for number in numbers:
        bring_back(number, settings)
        click.echo(f"Brought back value {number}")
    if not (backup or numbers):
        decided = decided_for_named(named_song(song, state, config), store) if song else None
        for version in versions(store, settings.in_room, limit, decided):
            click.echo(_line(version))


def _line(version: "Version") -> str:
    import msgspec

    what = " ".join(filter(None, [version.name or version.subject, version.field]))
    value = "taken back" if version.value is None else msgspec.json.encode(version.value).decode()
    line = f"{version.number:>6} {'*' if version.in_force else ' '} {what}: {value}  (on {version.box})"
    return "".join(sign if sign.isprintable() else " " for sign in line)
