"""What the commands that write a dance have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from banwu.library.move import MoveLibrary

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
