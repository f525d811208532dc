"""A closed player's own song numbers, from the list that it exports."""

from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.catalogue.numbers import Numbered
from banwu.box.songs.hub_paths import HubLayout, as_hub_writes_it
from banwu.box.songs.player_paths import Place, place_of, plain_number, translated
from banwu.box.state.config import PlayerConfig
from banwu.errors import FileError, unreadable
from banwu.spreadsheet import read_rows

COLUMNS = {
    "number": "no id code songid songno songnumber 编号 編號 歌号 歌號 歌曲编号 歌曲編號 点歌号 點歌號",
    "path": "file filename filepath 路径 路徑 文件 文件名 文件路径 檔案 檔名",
    "title": "name songname 歌名 歌曲名 歌曲名称 歌曲名稱",
    "artist": "singer 歌手 歌星 演唱者",
    "genre": "style category type 曲风 曲風 风格 風格 曲种 曲種 分类 分類 类型 類型 类别 類別",
}


def numbers_stamp(player: PlayerConfig) -> str:
    """Changes when the list must be read again."""
    try:
        status = Path(player.numbers).stat()
    except OSError as error:
        raise unreadable(player.numbers, error) from error
    return ascii((player.numbers, status.st_size, status.st_mtime_ns, player.prefixes))


def numbers_are_current(catalogue: Catalogue, player: PlayerConfig) -> bool:
    """Whether the catalogue has the list as it is now, read for today's song folders."""
    same_folders = catalogue.note("numbers folders") == _folders_stamp(catalogue)
    return numbers_stamp(player) == catalogue.note("numbers") and same_folders


def read_numbers(
    player: PlayerConfig, folders: tuple[Path, ...], hub: HubLayout | None = None
) -> tuple[dict[str, Numbered], list[str]]:
    """Each number's file, title and artist; and what is wrong with the other rows."""
    songs: dict[str, Numbered] = {}
    faults, ambiguous = [], set()
    for line, row, fault in read_rows(
        Path(player.numbers), COLUMNS, required={"number", "path"}, anywhere=True, repeatable={"genre"}
    ):
        if fault:
            faults.append(f"line {line} {fault}")
            continue
        number, written = plain_number(row.get("number", "")), row.get("path", "").strip()
        if not number or not written:
            faults.append(f"line {line} has no {'path' if number else 'number'}")
            continue
        path = translated(written, player.prefixes)
        place = None if "\0" in path else place_of(path, folders)
        if hub and "\0" not in path and (not place or place.has_drive_letter):
            on_hub = hub.place_of(written, player.prefixes, folders)
            if on_hub:
                path, place = as_hub_writes_it(on_hub), Place(None, on_hub.name)
        if not place or place.has_drive_letter:
            faults.append(f"line {line}: {written} is outside the song folders: map it in player.prefixes")
            continue
        song = Numbered(
            path, place.folder, place.name, *(row.get(column, "") for column in ("title", "artist", "genre"))
        )
        first = songs.setdefault(number, song)
        on_two_disks = first.folder and song.folder and first.folder != song.folder
        if first.name != song.name or on_two_disks:
            faults.append(f"line {line}: number {number} is also another song's")
            ambiguous.add(number)
    return {number: song for number, song in songs.items() if number not in ambiguous}, faults


def load_numbers(catalogue: Catalogue, player: PlayerConfig) -> None:
    """Rows that make sense are used. The catalogue's note `numbers fault` tells of the first that doesn't."""
    stamp = numbers_stamp(player)
    try:
        songs, faults = read_numbers(player, catalogue.folders, _hubs_layout(catalogue))
    except FileError as error:  # the last good list stays in use
        faults = [error.cause]
    else:
        catalogue.numbers.replace(songs)
    fault = faults[0] if faults else ""
    if len(faults) > 1:
        fault += f" (and {len(faults) - 1} more rows)"
    catalogue.keep_note("numbers fault", fault)
    catalogue.keep_note("numbers folders", _folders_stamp(catalogue))
    catalogue.keep_note("numbers", stamp)


def _hubs_layout(catalogue: Catalogue) -> HubLayout | None:
    """A room's own list may name files that only its hub has."""
    return HubLists(catalogue.file).layout() if catalogue.with_hub else None


def _folders_stamp(catalogue: Catalogue) -> str:
    return ascii((catalogue.folders, _hubs_layout(catalogue)))
