"""The paths of songs whose files lie on the hub. A room writes the hub's /srv/a.mp3 as `hub:/srv/a.mp3`."""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.songs.player_paths import Place, is_url, place_of, translated
from banwu.box.songs.titles import loose

HUB = "hub:"
HUB_ROOT = HUB.encode()  # the folder under which a room's catalogue lists all of the hub's songs
MOST_FOLDERS = 1000

_Path = Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*\Z")]


class HubLayout(Struct, frozen=True):
    """The hub's `library.folders` and `player.prefixes`, with which a room finds a song without asking."""

    folders: Annotated[tuple[_Path, ...], Meta(max_length=MOST_FOLDERS)] = ()
    prefixes: Annotated[dict[_Path, _Path], Meta(max_length=MOST_FOLDERS)] = {}

    def place_of(self, path: str, own_prefixes: Mapping[str, str], own_folders: Sequence[Path]) -> Place | None:
        """Where on the hub a player's path leads. The room's own prefixes come before the hub's.

        A room's own song folder, and a prefix that leads to no song folder, stand for any of the hub's folders.
        """
        if is_url(path):
            return None
        written = path.removeprefix(HUB)
        prefixes = own_prefixes if translated(written, own_prefixes) != written else self.prefixes
        mapped = translated(written, prefixes)
        for folder in self.folders:
            below = translated(mapped, {folder: "."})
            if below != mapped:
                return Place(Path(folder), loose(PurePosixPath(below)))
        roots = dict.fromkeys(map(str, own_folders), ".")
        relative = translated(mapped, roots)
        if relative == mapped:
            relative = translated(written, dict.fromkeys(prefixes, "."))
        place = place_of(relative, ()) if not relative.startswith("/") else None
        return place if place and not place.has_drive_letter else None


def is_on_hub(path: str | Path) -> bool:
    return str(path).startswith(f"{HUB}/")


def as_hub_writes_it(place: Place) -> str:
    return str(place.folder / place.name) if place.folder else place.name
