"""What the commands that write a dance have in common."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from banwu.library.move import MoveLibrary

Command = TypeVar("Command", bound=Callable[..., Any])

fps_option = click.option(
    "--fps", type=click.Choice([30, 60]), default=30, show_default=True, help="Frames a second of an export."
)
STARTER_NAME = "starter"
pack_option = click.option(
    "--moves",
    "packs",
    metavar="PACK",
    type=Path,
    multiple=True,
    help=f"Use this folder of moves alone. Repeat it to mix packs; `{STARTER_NAME}` names the starter moves.",
)


def song_time(text: str | float) -> float:
    """Seconds, from "83.5" or "1:23.5"."""
    written = re.fullmatch(r"(?:(\d{1,4}):(?=[0-5]\d(?:\.|$)))?(\d{1,6}(?:\.\d*)?)", str(text).strip())
    if not written:
        raise ValueError("write seconds, as in 83.5, or minutes and seconds, as in 1:23.5")
    minutes, seconds = written.groups("0")
    return 60 * int(minutes) + float(seconds)


def export_options(command: Command) -> Command:
    """The command gets them as the keywords of `banwu.export`."""
    options = [
        click.option("--dancer", type=click.IntRange(1), metavar="N", help="Export this dancer alone; the lead is 1."),
        click.option("--start", type=song_time, metavar="TIME", default=0.0, help="Export from here: 83.5 or 1:23.5."),
        click.option("--end", type=song_time, metavar="TIME", help="Export up to here."),
        click.option("--avatar", metavar="AVATAR", help="The lead's VRM file, or the name of a built-in avatar."),
        click.option("--portrait", is_flag=True, help="Make an upright video, for phones."),
        click.option("--transparent", is_flag=True, help="Film the dancers alone, into a .webm or a .mov."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def chosen_moves(packs: Sequence[Path], state: Path) -> "MoveLibrary":
    """The packs that `--moves` names, or else the moves that the box dances from.

    As on a box, the starter moves lie under the others. A folder that is named `starter` is an ordinary pack.
    """
    from banwu.box.packs.current import installed_pack, moves_of
    from banwu.library.pack import STARTER, load_packs

    if not packs:
        return moves_of(installed_pack(state))
    folders = [pack for pack in packs if pack != Path(STARTER_NAME) or pack.is_dir()]
    return load_packs(folders if len(folders) == len(packs) else [STARTER, *folders])
