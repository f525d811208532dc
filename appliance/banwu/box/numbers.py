"""A closed player's own song numbers, from the list that it exports."""

from pathlib import Path

from banwu.box.catalogue import Catalogue
from banwu.box.config import Player
from banwu.box.locator import name_in_folder, plain_number, translated
from banwu.box.naming import search_key
from banwu.box.spreadsheet import read_rows
from banwu.errors import FileError, unreadable

COLUMNS = {
    "number": "no id code songid songno songnumber 编号 編號 歌号 歌號 歌曲编号 歌曲編號 点歌号 點歌號",
    "path": "file filename filepath 路径 路徑 文件 文件名 文件路径 檔案 檔名",
    "title": "name songname 歌名 歌曲名 歌曲名称 歌曲名稱",
    "artist": "singer 歌手 歌星 演唱者",
}


def numbers_stamp(player: Player) -> str:
    """Changes when the list must be read again."""
    try:
        status = Path(player.numbers).stat()
    except OSError as error:
        raise unreadable(player.numbers, error) from error
    return ascii((player.numbers, status.st_size, status.st_mtime_ns, player.prefixes))


def read_numbers(player: Player, folders: tuple[Path, ...]) -> tuple[dict[str, tuple[str, str, str]], list[str]]:
    """Each number's file, as the catalogue names it, with its title and artist; and what is wrong with other rows."""
    songs: dict[str, tuple[str, str, str]] = {}
    faults, ambiguous = [], set()
    for line, row in read_rows(Path(player.numbers), COLUMNS, required={"number", "path"}, anywhere=True):
        number, path = plain_number(row.get("number", "")), row.get("path", "").strip()
        name = name_in_folder(translated(path, player.prefixes), folders) if path and "\0" not in path else None
        if not number or not path:
            faults.append(f"line {line} has no {'path' if number else 'number'}")
        elif not name or name[1:3] == ":/":
            faults.append(f"line {line}: {path} is outside the song folders: map it in player.prefixes")
        elif songs.setdefault(number, (name, row.get("title", ""), row.get("artist", "")))[0] != name:
            faults.append(f"line {line}: number {number} is also another song's")
            ambiguous.add(number)
    return {number: song for number, song in songs.items() if number not in ambiguous}, faults


def load_numbers(catalogue: Catalogue, player: Player) -> None:
    """Rows that make sense are used. The catalogue's note `numbers fault` tells of the first that doesn't."""
    stamp = numbers_stamp(player)
    try:
        songs, faults = read_numbers(player, catalogue.folders)
    except FileError as error:  # the last good list stays in use
        fault = error.cause
    else:
        rows = [
            (number, name, title or None, artist or None, search_key(title, artist, number))
            for number, (name, title, artist) in songs.items()
        ]
        catalogue.write(("DELETE FROM numbers", [()]), ("INSERT INTO numbers VALUES (?, ?, ?, ?, ?)", rows))
        fault = "".join(faults[:1]) + (f" (and {len(faults) - 1} more rows)" if len(faults) > 1 else "")
    catalogue.keep_note("numbers fault", fault)
    catalogue.keep_note("numbers", stamp)
