import io
import os

import pytest

from banwu.box.decisions.songs import Decided, decided_for
from banwu.box.decisions.store import Store
from banwu.box.songs.label_sheet import export_labels, import_labels
from banwu.errors import FileError
from banwu.music.identity import song_id
from banwu.music.labels import Labels, Mark
from tests.songs import write_song

WANTED = [Labels("tender", 76.5), Labels("rock", meter="3/8")]


@pytest.fixture
def songs(tmp_path):
    (tmp_path / "live").mkdir()
    paths = [tmp_path / "月亮代表我的心.mp3", tmp_path / "live/b, c.mkv"]
    for number, path in enumerate(paths):
        path.write_text(str(number))
    return paths


def load(folder, text, encoding="utf-8"):
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    return import_labels(folder / "labels.csv", Store(folder / "state"))


def stored(songs):
    return [decided_for(Store(songs[0].parent / "state"), song_id(song)).labels for song in songs]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('song,style,tempo,meter\n月亮代表我的心.mp3,tender,76.5,\n"live/b, c.mkv",rock,,6/8\n', "utf-8-sig"),
        (
            "曲目\r\n\r\n歌曲;注;风格;速度;拍号\r\n月亮代表我的心.mp3;慢;柔情;76,5\n;;\nlive\\b, c.mkv;;摇滚;;6/8",
            "gbk",
        ),
        (
            "Meter\tFile name\tSTYLE\tBPM\r\t月亮代表我的心.mp3\tTender \t76.5\r3/8\tlive/b, c.mkv\tROCK\r",
            "utf-16",
        ),
    ],
)
def test_a_sheet_gives_the_same_labels_however_it_was_saved(tmp_path, songs, text, encoding):
    assert load(tmp_path, text, encoding) == (2, [])
    assert stored(songs) == WANTED


def test_a_song_whose_name_is_gbk_on_the_disk_is_found(tmp_path):
    try:
        (tmp_path / os.fsdecode("伴舞.mp3".encode("gbk"))).write_text("song")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert load(tmp_path, "song,style\n伴舞.mp3,rap") == (1, [])


def test_wrong_rows_are_named_by_line_and_the_rest_are_stored(tmp_path, songs):
    rows = ["song,style", "gone.mp3,rap", f"{songs[0]},rock", f'"{songs[1]}",jazz', f"{songs[0]},rap", ",rap"]
    count, problems = load(tmp_path, "\n".join(rows))
    causes = {2: "cannot be read", 4: "is no style", 5: "another style", 6: "names no song"}
    for problem, (line, cause) in zip(problems, causes.items(), strict=True):
        assert f"labels.csv: line {line}: " in problem
        assert cause in problem
    assert (count, stored(songs)) == (1, [Labels("rock"), Labels()])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("a.mp3,rock", "no header row"),
        ("song,mood\na.mp3,glad", "no column of labels"),
        ("song,tempo,bpm\na.mp3,90,91", "two columns for tempo"),
        ("PK\x03\x04", "is no .xlsx workbook"),
        ("\xd0\xcf\x11\xe0", "old kind of workbook"),
    ],
)
def test_a_sheet_that_cannot_be_understood_stores_nothing(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        load(tmp_path, text, "latin-1")
    assert not (tmp_path / "state").exists()


def test_a_row_with_an_extra_comma_is_named_and_spoils_no_other(tmp_path, songs):
    count, (problem,) = load(tmp_path, f'song,tempo\n{songs[0]},76,5\n"{songs[1]}",90')
    assert "line 2 has more cells" in problem
    assert (count, stored(songs)) == (1, [Labels(), Labels(tempo=90)])


@pytest.mark.parametrize("later_note", ["", 'from the 12"', '"a good one"'])
def test_an_unclosed_quote_is_named_and_swallows_no_later_row(tmp_path, songs, later_note):
    other = tmp_path / "other.mp3"
    other.write_text("other")
    count, (problem,) = load(tmp_path, f'song,style,notes\n{songs[0]},rap,"ask Li\nother.mp3,rock,{later_note}\n')
    assert "line 2 has a quote" in problem
    assert (count, stored([other])) == (1, [Labels("rock")])


def test_a_note_may_have_several_lines_or_quotes_of_its_own(tmp_path, songs):
    text = f'song,style,notes\n{songs[0]},rap,"slow,\nthen fast"\n"{songs[1]}",rock,"Live" version'
    assert load(tmp_path, text) == (2, [])


def test_a_time_that_a_spreadsheet_turned_into_hours_is_read_as_it_was_typed(tmp_path):
    song = write_song(tmp_path / "a.mp3", seconds=30)
    assert load(tmp_path, "song,downbeat,sections\na.mp3,0:12:00,0:00:00 intro; 0:12:00 verse") == (1, [])
    assert stored([song]) == [Labels(downbeat=12, sections=(Mark(0, "intro"), Mark(12, "verse")))]
    assert "past the end of the song" in load(tmp_path, "song,downbeat\na.mp3,12:00")[1][0]


def test_a_time_that_fits_the_song_either_way_is_refused(tmp_path):
    write_song(tmp_path / "a.wav", seconds=61)
    assert "may be 1 or 60 seconds" in load(tmp_path, "song,downbeat\na.wav,0:01:00")[1][0]


def test_a_listed_name_is_never_a_formula():
    table = io.StringIO()
    export_labels([Decided("0" * 32, labels=Labels("rap"), name="=gone()")], table)
    assert "\n./=gone()," in table.getvalue()
