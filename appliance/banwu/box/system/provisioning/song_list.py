"""The answer `numbers`: a closed player's list of song numbers."""

from functools import lru_cache
from pathlib import Path

from banwu.box.songs.song_numbers import read_numbers
from banwu.box.state.config import Config, PlayerConfig
from banwu.box.state.folder import song_folders
from banwu.box.system.provisioning.answers import Answers
from banwu.box.system.provisioning.locations import Beside
from banwu.box.system.provisioning.machine import Machine
from banwu.errors import FileError, message_of
from banwu.files import Stamp, stamp_of
from banwu.messages import Message

COPY = "song-list"  # beside the settings file, with the suffix of its source


def song_list_path(answers: Answers, machine: Machine) -> str | None:
    """What `player.numbers` is to say. None where the answers do not mention it."""
    place = answers.numbers
    if isinstance(place, Beside):
        return str(machine.settings.with_name(COPY + (".xlsx" if place.path.suffix.lower() == ".xlsx" else ".csv")))
    if place is None or isinstance(place, str):
        return place
    return str(answers.on_box(place))


def song_list_copy(answers: Answers, machine: Machine) -> dict[Path, Path]:
    """The copy on the box with its source, if the list comes with the answers."""
    if not isinstance(answers.numbers, Beside):
        return {}
    return {Path(str(song_list_path(answers, machine))): answers.numbers.path}


def check_song_list(answers: Answers, config: Config, knows_all_paths: bool) -> list[str]:
    """Refuse a list that comes with the answers and names no song, and warn of rows that the box will leave out.

    Unless `config` has all the folders and prefixes that the box will use, a row that seems wrong may be right.
    """
    if not isinstance(answers.numbers, Beside):
        return []
    path, prefixes = answers.numbers.path, tuple(config.player.prefixes.items())
    try:
        songs, faults = _read(path, stamp_of(path), prefixes, song_folders(config.folders))
    except FileError as error:
        raise answers.refusal("numbers", message_of(error)) from error
    if not songs and (knows_all_paths or not faults):
        raise answers.refusal("numbers", Message("answer_list_unusable", fault=faults[0] if faults else "no rows"))
    if not faults or not knows_all_paths:
        return []
    return [f"{path}: {len(faults)} of its rows will be left out. The first is {faults[0]}"]


@lru_cache(maxsize=16)
def _read(
    path: Path, stamp: Stamp | None, prefixes: tuple[tuple[str, str], ...], folders: tuple[Path, ...]
) -> tuple[int, list[str]]:
    """How many songs it names, and its faults. A venue's rooms share one list, which takes seconds to read."""
    songs, faults = read_numbers(PlayerConfig("", "", "", str(path), dict(prefixes)), folders)
    return len(songs), faults
