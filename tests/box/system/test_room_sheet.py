"""One spreadsheet makes every room's answers file."""

import csv
import datetime
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.checking import check_anywhere
from banwu.box.system.provisioning.room_files import file_name, write_room_files
from tests.signing import Studio
from tests.workbooks import write_workbook

VENUE = [
    ["包厢", "是中心主机", "中心主机", "歌库", "账号", "密码", "画面延迟（毫秒）", "不伴舞", "备注"],
    ["全部", "", "自动", r"\\nas\ktv", "ktv", "hunter2", "80", "国歌；哀乐", "通用"],
    ["机房", "是", "", "", "", "", "", "", ""],
    ["201", "", "", "无", "", "", "", "无", ""],
    ["202", "", "", "/srv/a\n/srv/b", "", "", "-20", "", "靠电梯"],
]


def write_csv(path, rows, encoding="utf-8-sig", separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def made_from(sheet):
    """Each room's answers, as its box reads them from its file."""
    findings = check_anywhere([sheet])
    assert findings.wrong == []
    write_room_files(findings.files, sheet.parent / "out")
    return [read_answers(sheet.parent / "out" / name) for name in findings.files.texts]


def mistakes(sheet):
    return [str(error).removeprefix(f"{sheet}: ") for error in check_anywhere([sheet]).wrong]


@pytest.mark.parametrize(
    "save",
    [
        lambda folder: write_csv(folder / "rooms.csv", VENUE),
        lambda folder: write_csv(
            folder / "rooms.csv", [["二楼包厢表"], [], *VENUE, [""] * 9, ["合计：", "1"]], "gbk", ";"
        ),
        lambda folder: write_csv(folder / "rooms.csv", VENUE, "utf-16", "\t"),
        lambda folder: write_workbook(folder / "rooms.xlsx", 说明=[["包厢", "每间一行"]], 门店=VENUE),
    ],
)
def test_each_room_gets_the_shared_answers_that_apply_to_it_unless_it_has_its_own(tmp_path, save):
    hub, bare, own = made_from(save(tmp_path))
    assert (hub.room, hub.is_hub, hub.hub, hub.password, hub.offset) == ("机房", True, None, "hunter2", 80)
    assert (bare.hub, bare.songs, bare.password, bare.never_dance) == ("auto", (), None, ())
    assert (list(map(str, own.songs)), own.offset, own.never_dance) == (["/srv/a", "/srv/b"], -20, ("国歌", "哀乐"))
    assert "hunter2" not in (tmp_path / "out/room-201.txt").read_text("utf-8")


def test_a_room_with_no_songs_leaves_the_shared_prefixes_to_its_hub(tmp_path):
    rows = [["room", "is_hub", "hub", "songs", "prefix"], ["all", "", "auto", "none", "D:/KTV"]]
    hub, room = made_from(write_csv(tmp_path / "rooms.csv", [*rows, ["hub", "yes", "", "/srv/songs"], ["201"]]))
    assert (str(hub.folder_of(*hub.prefix)), room.prefix) == ("/srv/songs", None)


def test_every_mistake_is_named_by_its_row_and_column(tmp_path):
    rows = [
        ["room", "songs", "kiosc", "offset", "", "# floor plan"],
        ["1", "/srv/a\n/srv/b", "", "soon", "", "x"],
        ["2", "D:/songs", "yes", "9999", "stray", ""],
        ["", "/srv/a", "", "", "", ""],
    ]
    places = [mistake.split(": ")[0] for mistake in mistakes(write_csv(tmp_path / "rooms.csv", rows))]
    assert places == [
        "row 1, column C (kiosc)",
        "row 1, column E",
        "row 2, column D (offset)",
        "row 3, column B (songs)",
        "row 3, column D (offset)",
        "row 4, column A (room)",
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["room"], ["VIP 8"], ["ｖｉｐ　８"]], "row 3, column A (room): rooms.csv:2 gives the same `room`"),
        ([["room"], ["8/1"], ["8:1"]], "would both get the file room-8-1.txt"),
        ([["room", "is_hub"], ["1", "yes"], ["2", "yes"]], "the same `is_hub`"),
        ([["room", "hub", "hub_token"], ["all", "10.0.0.2", "x"], ["1"], ["2"]], "the same `hub_token`"),
        ([["room", "kiosk"], ["all", "yes"], ["*", "no"], ["1"]], "row 2 is already"),
        ([["room", "kiosk", "本机屏幕"], ["1", "yes", "yes"]], "an earlier column is `kiosk`"),
        ([["room", "kiosk"], ["all", "perhaps"], ["1"], ["2"]], "row 2, column B (kiosk): write yes or no"),
        ([["room", "backdrop", "player"], ["all", "mpv"], ["1", "", "http"]], "for the room in row 3: `backdrop"),
        ([["room", "songs"], ["1", "/tmp/songs"]], "no place for songs"),
        ([["room", "kiosk"], ["all", "yes"]], "has no rooms"),
        ([["room"], *([number] for number in range(1002))], "more than 1000 rooms"),
    ],
)
def test_a_sheet_whose_rooms_do_not_fit_together_is_refused_once(tmp_path, rows, cause):
    (mistake,) = mistakes(write_csv(tmp_path / "rooms.csv", rows))
    assert cause in mistake


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1.38001E+10", "altered this number"),
        ("12345678901234500", "altered this number"),
        ("88888888.00", "altered this number"),
        ("88.886.666", "altered this number"),
        ("1234567", "altered this number"),
        ("1月2日", "made a date"),
        ("2-Jan", "made a date"),
        ("2027/1/2", "made a date"),
        ("#NAME?", "shows an error"),
        ("同上", "the value itself"),
    ],
)
def test_a_password_that_the_spreadsheet_has_altered_is_refused_unless_it_is_in_quotes(tmp_path, cell, cause):
    def sheet(password):
        return write_csv(tmp_path / "rooms.csv", [["room", "wifi_name", "wifi_password"], ["1", "KTV", password]])

    (mistake,) = mistakes(sheet(cell))
    assert cause in mistake
    assert cell not in mistake
    assert made_from(sheet(f"“{cell}”"))[0].wifi_password == cell


def test_a_workbooks_numbers_are_read_as_they_were_typed_and_its_dates_refused(tmp_path):
    header = ["room", "wifi_name", "wifi_password", "guests"]
    sheet = write_workbook(tmp_path / "rooms.xlsx", rooms=[header, [208.0, "KTV", 13800138000, True]])
    (room,) = made_from(sheet)
    assert (room.room, room.wifi_password, room.guests) == ("208", "13800138000", True)
    write_workbook(sheet, rooms=[header, [datetime.date(2027, 1, 2), "KTV", 1.234567890123457e17, "#REF!"]])
    assert [mistake.split(":")[0] for mistake in mistakes(sheet)] == [
        "row 2, column A (room)",
        "row 2, column C (wifi_password)",
        "row 2, column D (guests)",
    ]


def test_the_folder_is_private_and_holds_every_file_that_the_rooms_name(tmp_path):
    Studio(tmp_path, "hq")
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/songs.csv").write_text("number,path\n1,a.mpg\n")
    (tmp_path / "国歌.mp3").write_text("sound")
    rows = [["room", "key", "numbers", "never_dance"], ["../1", r"hq\hq.pub", "lists/songs.csv", "国歌.mp3"]]
    (room,) = made_from(write_csv(tmp_path / "rooms.csv", rows))
    out = tmp_path / "out"
    assert {path.name for path in out.iterdir()} == {"room-1.txt", "hq.pub", "songs.csv", "国歌.mp3"}
    assert (room.numbers.path, room.never_dance[0].path) == (out / "songs.csv", out / "国歌.mp3")
    assert [path.stat().st_mode & 0o077 for path in (out, out / "room-1.txt")] == [0, 0]


@given(st.text(min_size=1, max_size=60))
def test_any_rooms_name_makes_a_plain_file_name(room):
    name = file_name(room)
    assert len(name.encode()) <= 255
    assert not set(name) & set("/\\:*?\"<>| \0\n'$&;")


@settings(max_examples=40)
@given(st.text("aZ09 #＃'\"“”=:;\\,密", min_size=1, max_size=12))
def test_a_room_s_file_means_what_its_row_meant(tmp_path_factory, password):
    rows = [["room", "songs", "user", "password"], ["1", r"\\nas\ktv", "ktv", f'"{password}"']]
    sheet = write_csv(tmp_path_factory.mktemp("venue") / "rooms.csv", rows)
    (room,) = made_from(sheet)
    assert room.password == password
    assert replace(room, places={}) == replace(check_anywhere([sheet]).boxes[0], places={})
