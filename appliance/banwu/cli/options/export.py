"""What the commands that write a dance have in common."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from banwu.library.move import MoveLibrary

fps_option = click.option(
    "--fps", type=click.Choice([30, 60]), default=30, show_default=True, help="Frames a second of an export."
)
pack_option = click.option("--moves", "pack", metavar="PACK", type=Path, help="Use this folder of moves alone.")


def chosen_moves(pack: Path | None, state: Path) -> "MoveLibrary":
    """The pack that `--moves` names, or else the moves that the box dances from."""
    from banwu.box.packs.current import installed_pack, moves_of
    from banwu.library.pack import load_pack

    return load_pack(pack) if pack else moves_of(installed_pack(state))
