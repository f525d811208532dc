"""Names that are typed with the wrong characters."""

import os
from pathlib import Path

import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.files import File
from banwu.box.songs.file_stamp import FileStamp
from banwu.box.songs.naming import Names
from banwu.box.songs.scan_names import naming_of

SONGS = [Names("甜蜜蜜", "邓丽君"), Names("不甜蜜蜜", "某人"), Names("晴天", "周杰伦"), Names("情天", "某人")]


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("甜密密", ["甜蜜蜜", "不甜蜜蜜"]),  # the whole name comes first
        ("邓丽军甜密密", ["甜蜜蜜"]),
        ("甜密密邓丽军", ["甜蜜蜜"]),
        ("dlj 甜密密", ["甜蜜蜜"]),
        ("晴天", ["晴天"]),  # what only sounds the same is left out
        ("周杰轮甜密密", []),
    ],
)
def test_a_name_is_found_by_its_sound_unless_one_is_written_so(state, query, titles):
    folder, files = Path("/songs"), []
    for number, names in enumerate(SONGS):
        stamp = FileStamp(os.fsencode(folder / f"{number}.mp3"), 1, 1, 1)
        files.append(File(stamp, f"{number:032x}", f"{number}.mp3", naming_of(f"{number}.mp3", names), None))
    catalogue = Catalogue(state, [folder])
    catalogue.files.admit(folder, files, {})
    assert [song.title for song in catalogue.search(query)[1]] == titles
